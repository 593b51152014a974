package nextev.host;

import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.function.ObjIntConsumer;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import nextev.Clock;
import nextev.NativeObject;
import nextev.ValueCalendar;
import nextev.internal.Times;

/**
 * The pending events of a simulation kit, for its own kind of event list to delegate to. They stand
 * by time, then higher priority, then the order of adding, unless you put one in a place of your
 * choice.
 *
 * <p>Events are told apart by identity, even boxed numbers and strings, and each may be in the list
 * once. Adding one that is there already throws {@link IllegalArgumentException}, and so does a
 * time that does not suit the
 * {@link Clock}. A real time may be infinite. A refused call changes nothing.
 *
 * <p>Adding and removing take constant time on average, and a walk over all n events takes time in
 * proportion to n log n. The list has no clock, so no time is in the past. Two uses are slower:
 *
 * <ul>
 * <li>Adding for an earlier time than that of an event already taken may cost as much as a walk.
 * <li>While {@link #addFirst} has left an event before one that sorts earlier, adding an event that
 * belongs before both may pass all the others that do.
 * </ul>
 *
 * @param <E> the kit's events, none of which is null
 */
public final class EventList<E> implements NativeObject {
    private static final long EARLIEST = Long.MIN_VALUE + 1;

    private final Times times;
    private final Nodes<E> nodes;
    private final Walk<E> walk;
    /** It holds the head of each chain. It counts ticks on either clock: see {@link #tick}. */
    private ValueCalendar<Node<E>> calendar = emptyCalendar();
    /**
     * The head of the chain that stands before all the calendar's, or null. It has the events that
     * were added first although another sorted earlier, so it alone may be out of order.
     */
    private Node<E> front;
    private long turns;

    /**
     * An empty list.
     *
     * @param clock the kind of time
     */
    public EventList(Clock clock) {
        this(clock, new Nodes.ByIdentity<>());
    }

    /**
     * An empty list for events that have an {@code int} field to spare, which is faster since it
     * needs no hash table. The field may hold anything at first. Nothing else may change it while
     * the event is in the list, so an event cannot be in two such lists at once.
     *
     * @param clock the kind of time
     * @param getField reads an event's field
     * @param setField writes it
     */
    public EventList(Clock clock, ToIntFunction<? super E> getField,
                     ObjIntConsumer<? super E> setField) {
        this(clock, new Nodes.ByNumber<>(Objects.requireNonNull(getField),
                                         Objects.requireNonNull(setField)));
    }

    private EventList(Clock clock, Nodes<E> nodes) {
        times = Times.of(Objects.requireNonNull(clock, "the clock is null"));
        this.nodes = nodes;
        walk = new Walk<>(nodes);
    }

    /**
     * Adds an event behind the last one that has an earlier time, or the same time and no lower
     * priority.
     *
     * @param time the time
     * @param priority the higher goes first
     * @param event what to add
     */
    public void add(long time, long priority, E event) {
        addInOrder(tick(time), priority, event);
    }

    /**
     * As {@link #add(long, long, Object)}.
     *
     * @param time the time
     * @param priority the higher goes first
     * @param event what to add
     */
    public void add(double time, long priority, E event) {
        addInOrder(tick(time), priority, event);
    }

    /**
     * Adds an event before all others, whatever their times and priorities. An event that is added
     * later passes it only if it sorts before this one, and before all that are behind this one.
     *
     * @param time the time
     * @param priority the higher goes first
     * @param event what to add
     */
    public void addFirst(long time, long priority, E event) {
        addBeforeAll(tick(time), priority, event);
    }

    /**
     * As {@link #addFirst(long, long, Object)}.
     *
     * @param time the time
     * @param priority the higher goes first
     * @param event what to add
     */
    public void addFirst(double time, long priority, E event) {
        addBeforeAll(tick(time), priority, event);
    }

    /**
     * Adds an event just before another, whose time and priority it takes.
     *
     * @param event what to add
     * @param other an event in the list
     * @throws IllegalArgumentException if the other is not in the list
     */
    public void addBefore(E event, E other) {
        Node<E> anchor = anchor(other);
        Node<E> behind = insertAfter(anchor, anchor.time, anchor.priority, event);
        // The anchor's node stays in front, since it may hold the chain's place in the calendar.
        nodes.swapEvents(anchor, behind);
    }

    /**
     * Adds an event just after another, whose time and priority it takes.
     *
     * @param event what to add
     * @param other an event in the list
     * @throws IllegalArgumentException if the other is not in the list
     */
    public void addAfter(E event, E other) {
        Node<E> anchor = anchor(other);
        insertAfter(anchor, anchor.time, anchor.priority, event);
    }

    /**
     * Removes an event.
     *
     * @param event what to remove
     * @return whether it was in the list
     */
    public boolean remove(E event) {
        Node<E> node = find(event);
        if (node != null) removeAt(node);
        return node != null;
    }

    /**
     * Removes the first event.
     *
     * @return the event, or null if the list is empty
     */
    public E removeFirst() {
        // If every event is a head in the calendar, one pop does, with no peek before it.
        if (calendar.size() < nodes.size()) {
            Node<E> head = firstHead();
            if (head == front || head.next != null) return removeAt(head);
        }
        Node<E> head = calendar.pop();
        return head == null ? null : endChain(head);
    }

    /** Removes every event. */
    public void clear() {
        calendar.resetTo(EARLIEST);
        forgetAll();
    }

    /** {@return the number of events} */
    public int size() {
        requireOpen();
        return nodes.size();
    }

    /** {@return whether there is no event} */
    public boolean isEmpty() {
        return size() == 0;
    }

    /**
     * {@return whether an event is in the list}
     *
     * @param event what to look for
     */
    public boolean contains(E event) {
        return find(event) != null;
    }

    /** {@return the first event, or null if the list is empty} */
    public E first() {
        return eventOf(firstHead());
    }

    /** {@return the last event, or null if the list is empty} */
    public E last() {
        NavigableSet<Node<E>> heads = heads();
        return lastOf(heads.isEmpty() ? front : heads.last());
    }

    /**
     * Takes one step of a walk. The list may change between two steps, but to remove the event that
     * you are at, take the step first.
     *
     * @param event where the step starts
     * @return the event after it, or null if it is the last or is not in the list
     */
    public E next(E event) {
        Node<E> node = find(event);
        if (node == null) return null;
        if (node.next != null) return node.next.event;
        Node<E> head = node.head();
        return eventOf(head == front ? calendar.peek() : heads().higher(head));
    }

    /**
     * Takes one step of a walk backwards.
     *
     * @param event where the step starts
     * @return the event before it, or null if it is the first or is not in the list
     */
    public E previous(E event) {
        Node<E> node = find(event);
        if (node == null || node == front) return null;
        if (node.previous != null) return node.previous.event;
        Node<E> head = heads().lower(node);
        return lastOf(head == null ? front : head);
    }

    /** {@return a copy of the events, in order} */
    public List<E> events() {
        List<E> events = new ArrayList<>(size());
        addChain(front, events);
        for (ValueCalendar.Entry<Node<E>> entry : calendar.events(Integer.MAX_VALUE))
            addChain(entry.value(), events);
        return events;
    }

    /**
     * Finds an event by any test. It takes time in proportion to the size at most, and much less
     * for an event near the start.
     *
     * @param matches is asked about events in no promised order, and perhaps several times; it must
     *         not change the list
     * @return the first event that matches, or null
     */
    public E findIf(Predicate<? super E> matches) {
        Objects.requireNonNull(matches);
        E inFront = findInChain(front, matches);
        if (inFront != null) return inFront;
        ValueCalendar.Entry<Node<E>> found =
                calendar.findIf(head -> findInChain(head, matches) != null);
        return found == null ? null : findInChain(found.value(), matches);
    }

    @Override
    public void close() {
        calendar.close();
        forgetAll();
    }

    /** {@return the number of events} */
    @Override
    public String toString() {
        return "EventList[size=" + nodes.size() + "]";
    }

    private long tick(long time) {
        long bits = times.bits(time);
        return times == Times.TICKS ? bits : tick(Double.longBitsToDouble(bits));
    }

    /** Real times become ticks of the same order, since a calendar of them refuses infinity. */
    private long tick(double time) {
        if (Double.isNaN(time)) throw new IllegalArgumentException("the time is NaN");
        boolean isInfinite = times == Times.F64 && Double.isInfinite(time);
        long bits = isInfinite ? Double.doubleToRawLongBits(time) : times.bits(time);
        return bits < 0 ? bits ^ Long.MAX_VALUE : bits;
    }

    private void addInOrder(long time, long priority, E event) {
        if (front != null) shortenFront();
        if (front == null || !calendar.peek().sortsAfter(time, priority)) {
            startChain(time, priority, event, false);
            return;
        }
        Node<E> before = front.tail();
        while (before != null && before.sortsAfter(time, priority)) before = before.previous;
        if (before == null)
            startFront(time, priority, event);
        else
            insertAfter(before, time, priority, event);
    }

    /** Moves those at its end to the calendar, as far as they are no longer out of order. */
    private void shortenFront() {
        while (front != null) {
            Node<E> tail = front.tail();
            Node<E> next = calendar.peek();
            if (next != null && next.sortsBefore(tail.time, tail.priority)) return;
            if (tail.time < calendar.now()) rewind();
            tail.token = calendar.postAhead(tail.time, tail.priority, tail);
            unlink(tail);
            noteNewHead(tail, true);
        }
    }

    private void addBeforeAll(long time, long priority, E event) {
        Node<E> first = firstHead();
        if (front != null || (first != null && first.sortsBefore(time, priority)))
            startFront(time, priority, event);
        else
            startChain(time, priority, event, true);
    }

    private Node<E> insertAfter(Node<E> before, long time, long priority, E event) {
        Node<E> node = newNode(time, priority, event);
        node.linkAfter(before);
        return node;
    }

    private void startFront(long time, long priority, E event) {
        Node<E> node = newNode(time, priority, event);
        if (front != null) node.linkBefore(front);
        front = node;
    }

    private void startChain(long time, long priority, E event, boolean isAhead) {
        if (time < calendar.now()) rewind();
        Node<E> head = newNode(time, priority, event);
        try {
            head.token = isAhead ? calendar.postAhead(time, priority, head)
                                 : calendar.post(time, priority, head);
        } catch (RuntimeException | Error failure) {
            nodes.giveBack(head);
            throw failure;
        }
        noteNewHead(head, isAhead);
    }

    private void noteNewHead(Node<E> head, boolean isAhead) {
        turns++;
        head.turn = isAhead ? -turns : turns;
        walk.add(head);
    }

    /** For a head that is alone, and has left the calendar. */
    private E endChain(Node<E> head) {
        walk.remove(head);
        return nodes.giveBack(head);
    }

    private Node<E> newNode(long time, long priority, E event) {
        if (find(Objects.requireNonNull(event, "the event is null")) != null) {
            throw new IllegalArgumentException(
                    "the event is in the list already; remove it first, as events are told apart by identity");
        }
        return nodes.take(time, priority, event);
    }

    /** Returns the event that the node had. */
    private E removeAt(Node<E> node) {
        if (node == front || node.previous != null) {
            unlink(node);
            return nodes.giveBack(node);
        }
        if (node.next != null) {
            // The head keeps the chain's place in the calendar.
            nodes.swapEvents(node, node.next);
            return removeAt(node.next);
        }
        calendar.cancel(node.token);
        return endChain(node);
    }

    private void unlink(Node<E> node) {
        if (node == front) front = node.next;
        node.unlink();
    }

    /** A calendar's clock never goes back, so the chains move to a new one. */
    private void rewind() {
        List<ValueCalendar.Entry<Node<E>>> entries = calendar.events(Integer.MAX_VALUE);
        long[] tokens = new long[entries.size()];
        ValueCalendar<Node<E>> rewound = emptyCalendar();
        for (int i = 0; i < tokens.length; i++) {
            Node<E> head = entries.get(i).value();
            tokens[i] = rewound.post(head.time, head.priority, head);
        }
        // Nothing has changed until here, in case memory ran out.
        calendar.close();
        calendar = rewound;
        for (int i = 0; i < tokens.length; i++) entries.get(i).value().token = tokens[i];
    }

    private void forgetAll() {
        nodes.clear();
        walk.drop();
        front = null;
    }

    private Node<E> find(E event) {
        requireOpen();
        return event == null ? null : nodes.find(event);
    }

    private Node<E> anchor(E other) {
        Node<E> anchor = find(other);
        if (anchor == null)
            throw new IllegalArgumentException("the other event is not in this list");
        return anchor;
    }

    private Node<E> firstHead() {
        return front != null ? front : calendar.peek();
    }

    private NavigableSet<Node<E>> heads() {
        requireOpen();
        return walk.heads(front);
    }

    private void requireOpen() {
        calendar.size();
    }

    private E eventOf(Node<E> node) {
        return node == null ? null : node.event;
    }

    private E lastOf(Node<E> head) {
        return head == null ? null : head.tail().event;
    }

    private void addChain(Node<E> head, List<E> events) {
        for (Node<E> node = head; node != null; node = node.next) events.add(node.event);
    }

    private E findInChain(Node<E> head, Predicate<? super E> matches) {
        for (Node<E> node = head; node != null; node = node.next)
            if (matches.test(node.event)) return node.event;
        return null;
    }

    private static <E> ValueCalendar<Node<E>> emptyCalendar() {
        ValueCalendar<Node<E>> calendar = new ValueCalendar<>();
        calendar.resetTo(EARLIEST);
        return calendar;
    }
}
