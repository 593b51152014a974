package nextev.host;

/**
 * The place of one event. Events that were added beside one another form a chain, which takes one
 * place in the calendar. That place belongs to the chain's head.
 */
final class Node<E> implements Comparable<Node<E>> {
    final int number;
    /** Null while the node is free. */
    E event;
    long time;
    long priority;
    /** Null for a head. */
    Node<E> previous;
    Node<E> next;
    /** A head's tail, and a tail's head. It means nothing in between. */
    private Node<E> otherEnd = this;

    // These two mean something only in a head that is in the calendar.
    long token;
    long turn;

    Node(int number) {
        this.number = number;
    }

    boolean sortsAfter(long otherTime, long otherPriority) {
        return time > otherTime || (time == otherTime && priority < otherPriority);
    }

    boolean sortsBefore(long otherTime, long otherPriority) {
        return time < otherTime || (time == otherTime && priority > otherPriority);
    }

    /** Compares heads as the calendar does. */
    @Override
    public int compareTo(Node<E> other) {
        if (time != other.time) return Long.compare(time, other.time);
        if (priority != other.priority) return Long.compare(other.priority, priority);
        return Long.compare(turn, other.turn);
    }

    /** For a node that is alone. */
    void linkAfter(Node<E> other) {
        previous = other;
        next = other.next;
        if (next == null)
            noteEnds(other.head(), this);
        else
            next.previous = this;
        other.next = this;
    }

    /** For a node that is alone, which becomes the chain's head. */
    void linkBefore(Node<E> head) {
        noteEnds(this, head.tail());
        next = head;
        head.previous = this;
    }

    /** Leaves it alone. */
    void unlink() {
        if (previous != null && next == null) noteEnds(head(), previous);
        if (previous == null && next != null) noteEnds(next, tail());
        if (previous != null) previous.next = next;
        if (next != null) next.previous = previous;
        previous = null;
        next = null;
        otherEnd = this;
    }

    Node<E> head() {
        assert next == null : "only a tail knows its head";
        return otherEnd;
    }

    Node<E> tail() {
        assert previous == null : "only a head knows its tail";
        return otherEnd;
    }

    private static <E> void noteEnds(Node<E> head, Node<E> tail) {
        head.otherEnd = tail;
        tail.otherEnd = head;
    }
}
