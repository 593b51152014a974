package nextev.ssj;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.ListIterator;
import java.util.function.Predicate;
import nextev.NativeObject;
import nextev.TimeInconsistencyException;
import nextev.ValueCalendar;
import umontreal.ssj.simevents.Event;
import umontreal.ssj.simevents.eventlist.EventList;
import umontreal.ssj.util.PrintfFormat;

/**
 * An SSJ event list on a nextev calendar: {@code new Simulator(new NextevEventList())}.
 *
 * <p>Iterators are read-only copies. Any thread may use a list, so long as calls do not overlap.
 */
public final class NextevEventList implements EventList, NativeObject {
    /**
     * One calendar event, which stands for SSJ events that must stay adjacent; nearly always just
     * one. Each keeps its group's index in the field that SSJ sets aside for event lists.
     */
    private final class Group {
        final int index = groups.size();
        long token;
        Event head;
        /** Null unless there are more. */
        List<Event> rest;

        Event first(Predicate<Event> matches) {
            if (head == null || matches.test(head)) return head;
            return rest == null ? null : rest.stream().filter(matches).findFirst().orElse(null);
        }

        List<Event> members() {
            List<Event> members = new ArrayList<>();
            if (head != null) members.add(head);
            if (rest != null) members.addAll(rest);
            return members;
        }

        int positionOf(Event event) {
            if (event == head) return 0;
            for (int i = 0; rest != null && i < rest.size(); i++) {
                if (rest.get(i) == event) return i + 1;
            }
            return -1;
        }

        void insert(int position, Event event) {
            if (head != null && rest == null) rest = new ArrayList<>();
            if (head != null) rest.add(Math.max(position - 1, 0), position == 0 ? head : event);
            if (position == 0) head = event;
            event.setRa(index);
        }

        /** Returns whether any are left. */
        boolean remove(int position) {
            if (rest == null) {
                head = null;
                if (this != front) spare.push(this);
                return false;
            }
            Event moved = rest.remove(Math.max(position - 1, 0));
            if (position == 0) head = moved;
            if (rest.isEmpty()) rest = null;
            return true;
        }
    }

    /** Its ticks are the bits of SSJ's times, which keep their order and admit infinity. */
    private final ValueCalendar<Group> calendar = new ValueCalendar<>();
    private final List<Group> groups = new ArrayList<>();
    private final Deque<Group> spare = new ArrayDeque<>();
    /**
     * Those that addFirst put before events that sort earlier. It is in no calendar, and runs
     * first.
     */
    private final Group front = new Group();

    /** An empty list. */
    public NextevEventList() {
        groups.add(front);
    }

    @Override
    public boolean isEmpty() {
        return front.head == null && spare.size() + 1 == groups.size();
    }

    @Override
    public void clear() {
        calendar.reset();
        groups.subList(1, groups.size()).clear();
        front.head = null;
        front.rest = null;
        spare.clear();
    }

    @Override
    public void add(Event event) {
        int place = front.head == null ? -1 : placeInFront(event);
        if (place < 0)
            start(event, false);
        else
            front.insert(place, event);
    }

    @Override
    public void addFirst(Event event) {
        Event first = getFirst();
        if (first != null && (front.head != null || first.compareTo(event) < 0))
            front.insert(0, event);
        else
            start(event, true);
    }

    @Override
    public void addBefore(Event event, Event other) {
        addBeside(event, other, 0);
    }

    @Override
    public void addAfter(Event event, Event other) {
        addBeside(event, other, 1);
    }

    @Override
    public Event getFirst() {
        Group next = front.head != null ? front : calendar.peek();
        return next == null ? null : next.head;
    }

    @Override
    public Event getFirstOfClass(String name) {
        return first(event -> event.getClass().getName().equals(name));
    }

    @Override
    public <E extends Event> E getFirstOfClass(Class<E> type) {
        return type.cast(first(event -> event.getClass() == type));
    }

    @Override
    public boolean remove(Event event) {
        int position = positionOf(event);
        if (position < 0) return false;
        Group group = groups.get(event.getRa());
        if (!group.remove(position) && group != front) calendar.cancel(group.token);
        return true;
    }

    @Override
    public Event removeFirst() {
        if (isEmpty()) return null;
        Group taken = front.head != null ? front : calendar.pop();
        Event event = taken.head;
        if (taken.remove(0) && taken != front) post(taken, taken.head, true);
        return event;
    }

    @Override
    public Iterator<Event> iterator() {
        return listIterator();
    }

    @Override
    public ListIterator<Event> listIterator() {
        return Collections.unmodifiableList(inOrder()).listIterator();
    }

    /** {@return the pending events, in running order and in the format of SSJ's own lists} */
    @Override
    public String toString() {
        StringBuilder text = new StringBuilder("Contents of the event list NextevEventList:");
        try {
            for (Event event : inOrder())
                text.append(PrintfFormat.NEWLINE + PrintfFormat.g(12, 7, event.time()) + ", " +
                            PrintfFormat.g(8, 4, event.priority()) + " : " + event);
        } catch (IllegalStateException unavailable) {
            text.append(" " + unavailable.getMessage());
        }
        return text.toString();
    }

    @Override
    public void close() {
        calendar.close();
    }

    /**
     * An event goes behind the last that does not sort after it. Gives -1 if that is behind the
     * front.
     */
    private int placeInFront(Event event) {
        Group next = calendar.peek();
        if (next != null && next.head.compareTo(event) <= 0) return -1;
        List<Event> members = front.members();
        int place = members.size();
        while (place > 0 && members.get(place - 1).compareTo(event) > 0) place--;
        return place == members.size() ? -1 : place;
    }

    private static long tick(Event event) {
        if (Double.isNaN(event.time())) throw new IllegalArgumentException("the time is NaN");
        if (event.time() < 0)
            throw new TimeInconsistencyException("the time " + event.time() + " is negative");
        return Double.doubleToRawLongBits(event.time() + 0.0);
    }

    private void start(Event event, boolean ahead) {
        if (tick(event) < calendar.now()) rewind();
        if (spare.isEmpty()) {
            Group fresh = new Group();
            groups.add(fresh);
            spare.push(fresh);
        }
        Group group = spare.peek();
        post(group, event, ahead);
        spare.pop().head = event;
        event.setRa(group.index);
    }

    private void post(Group group, Event event, boolean ahead) {
        // SSJ runs the lower priority first. This maps doubles to longs in reverse order.
        long bits = Double.doubleToLongBits(event.priority() + 0.0);
        long priority = ~(bits ^ (bits >> 63 & Long.MAX_VALUE));
        group.token = ahead ? calendar.postAhead(tick(event), priority, group)
                            : calendar.post(tick(event), priority, group);
    }

    /** SSJ's clock is behind the calendar's only if a user has called removeFirst. */
    private void rewind() {
        List<ValueCalendar.Entry<Group>> pending = calendar.events(Integer.MAX_VALUE);
        calendar.reset();
        for (ValueCalendar.Entry<Group> it : pending) post(it.value(), it.value().head, false);
    }

    private void addBeside(Event event, Event other, int offset) {
        int position = positionOf(other);
        if (position < 0) throw new IllegalArgumentException("the other event is not in this list");
        groups.get(other.getRa()).insert(position + offset, event);
    }

    private int positionOf(Event event) {
        int index = event.getRa();
        return index >= 0 && index < groups.size() ? groups.get(index).positionOf(event) : -1;
    }

    private List<Event> inOrder() {
        List<Event> all = front.members();
        for (ValueCalendar.Entry<Group> it : calendar.events(Integer.MAX_VALUE))
            all.addAll(it.value().members());
        return all;
    }

    private Event first(Predicate<Event> matches) {
        Event first = front.first(matches);
        if (first != null) return first;
        ValueCalendar.Entry<Group> found = calendar.findIf(group -> group.first(matches) != null);
        return found == null ? null : found.value().first(matches);
    }
}
