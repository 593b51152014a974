package nextev.host;

import java.util.NavigableSet;
import java.util.TreeSet;

/**
 * The heads that are in the calendar, in running order, which the calendar itself does not keep.
 * They are sorted when somebody walks, and kept sorted until that has cost as much as sorting
 * again.
 */
final class Walk<E> {
    private final Nodes<E> nodes;
    /** Null while nobody walks. */
    private NavigableSet<Node<E>> sorted;
    private int changesLeft;

    Walk(Nodes<E> nodes) {
        this.nodes = nodes;
    }

    /** @param front the head that is in no calendar, or null */
    NavigableSet<Node<E>> heads(Node<E> front) {
        if (sorted == null) {
            NavigableSet<Node<E>> heads = new TreeSet<>();
            for (Node<E> node : nodes.all)
                if (node.event != null && node.previous == null && node != front) heads.add(node);
            sorted = heads;
        }
        changesLeft = nodes.all.size();
        return sorted;
    }

    void add(Node<E> head) {
        if (!isKept()) return;
        try {
            sorted.add(head);
        } catch (OutOfMemoryError full) {
            // The event is in the calendar already, and the next walk can sort again.
            drop();
        }
    }

    void remove(Node<E> head) {
        if (isKept()) sorted.remove(head);
    }

    void drop() {
        sorted = null;
    }

    private boolean isKept() {
        if (sorted != null && changesLeft-- == 0) drop();
        return sorted != null;
    }
}
