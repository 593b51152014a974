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

    void linkAfter(Node<E> other) {
        previous = other;
        next = other.next;
        if (next != null) next.previous = this;
        other.next = this;
    }

    void unlink() {
        assert previous != null : "a head stays until its chain is empty";
        previous.next = next;
        if (next != null) next.previous = previous;
        previous = null;
        next = null;
    }

    Node<E> head() {
        Node<E> head = this;
        while (head.previous != null) head = head.previous;
        return head;
    }

    Node<E> tail() {
        Node<E> tail = this;
        while (tail.next != null) tail = tail.next;
        return tail;
    }
}
