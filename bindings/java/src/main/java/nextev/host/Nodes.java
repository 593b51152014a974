package nextev.host;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.function.ObjIntConsumer;
import java.util.function.ToIntFunction;

/** All the nodes of a list, in use or free, and the way from an event to its node. */
abstract class Nodes<E> {
    private static final int[] NONE = {};

    final ArrayList<Node<E>> all = new ArrayList<>();
    /** The node that was freed last, or null. An event that is added again mostly gets its own. */
    Node<E> spare;
    /** The numbers of the other free nodes. */
    private int[] free = NONE;
    private int freeCount;

    /** Null if the event has none. */
    abstract Node<E> find(E event);

    /** From now on {@link #find} gives this node for its event. */
    abstract void remember(Node<E> node);

    abstract void forget(E event);

    /** How many are in use. */
    final int size() {
        return all.size() - freeCount - (spare == null ? 0 : 1);
    }

    /** Gives a node that is linked to no other. */
    final Node<E> take(long time, long priority, E event) {
        Node<E> node = spare != null ? spare : takeFree();
        spare = null;
        node.time = time;
        node.priority = priority;
        node.event = event;
        try {
            remember(node);
        } catch (RuntimeException | Error failure) {
            giveBack(node);
            throw failure;
        }
        return node;
    }

    /** Returns the event that the node had. */
    final E giveBack(Node<E> node) {
        assert node.previous == null && node.next == null : "it is still in a chain";
        E event = node.event;
        forget(event);
        node.event = null;
        if (spare != null) free[freeCount++] = spare.number;
        spare = node;
        return event;
    }

    /** Lets two neighbours change places, while a head stays the head. */
    final void swapEvents(Node<E> one, Node<E> other) {
        E event = one.event;
        one.event = other.event;
        other.event = event;
        remember(one);
        remember(other);
    }

    /** It needs no memory. */
    void clear() {
        all.clear();
        all.trimToSize();
        free = NONE;
        spare = null;
        freeCount = 0;
    }

    private Node<E> takeFree() {
        if (freeCount > 0) return all.get(free[--freeCount]);
        if (free.length == all.size()) free = Arrays.copyOf(free, Math.max(8, 2 * free.length));
        Node<E> node = new Node<>(all.size());
        all.add(node);
        return node;
    }

    static final class ByIdentity<E> extends Nodes<E> {
        private final Map<E, Node<E>> byEvent = new IdentityHashMap<>();

        @Override
        Node<E> find(E event) {
            return byEvent.get(event);
        }

        @Override
        void remember(Node<E> node) {
            byEvent.put(node.event, node);
        }

        @Override
        void forget(E event) {
            byEvent.remove(event);
        }

        @Override
        void clear() {
            byEvent.clear();
            super.clear();
        }
    }

    /** Each event keeps its node's number. Any number is harmless, since the node is asked too. */
    static final class ByNumber<E> extends Nodes<E> {
        private final ToIntFunction<? super E> getNumber;
        private final ObjIntConsumer<? super E> setNumber;

        ByNumber(ToIntFunction<? super E> getNumber, ObjIntConsumer<? super E> setNumber) {
            this.getNumber = getNumber;
            this.setNumber = setNumber;
        }

        @Override
        Node<E> find(E event) {
            int number = getNumber.applyAsInt(event);
            // In a long list, looking it up in `all` would miss the cache.
            if (spare != null && number == spare.number) return null;
            if (number < 0 || number >= all.size()) return null;
            Node<E> node = all.get(number);
            return node.event == event ? node : null;
        }

        @Override
        void remember(Node<E> node) {
            setNumber.accept(node.event, node.number);
        }

        @Override
        void forget(E event) {}
    }
}
