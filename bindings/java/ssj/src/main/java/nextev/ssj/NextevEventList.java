package nextev.ssj;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.ListIterator;
import java.util.StringJoiner;
import java.util.function.Predicate;
import nextev.Calendar;
import nextev.CalendarCallback;
import nextev.Clock;
import nextev.EventToken;
import nextev.NativeObject;
import nextev.ScheduledEvent;
import umontreal.ssj.simevents.Event;
import umontreal.ssj.simevents.eventlist.EventList;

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
    private final class Group implements CalendarCallback {
        final int index = groups.size();
        EventToken token;
        Event head;
        /** Null unless there are more. */
        List<Event> rest;

        @Override
        public void execute() {
            taken = this;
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
            if (rest == null) rest = new ArrayList<>();
            rest.add(Math.max(position - 1, 0), position == 0 ? head : event);
            if (position == 0) head = event;
            event.setRa(index);
        }

        /** Returns whether any are left. */
        boolean remove(int position) {
            if (rest == null) {
                head = null;
                spare.push(this);
                return false;
            }
            Event moved = rest.remove(Math.max(position - 1, 0));
            if (position == 0) head = moved;
            if (rest.isEmpty()) rest = null;
            return true;
        }
    }

    private final Calendar calendar = new Calendar(Clock.F64);
    private final List<Group> groups = new ArrayList<>();
    private final Deque<Group> spare = new ArrayDeque<>();
    private Group taken;

    /** An empty list. */
    public NextevEventList() {}

    @Override
    public boolean isEmpty() {
        return spare.size() == groups.size();
    }

    @Override
    public void clear() {
        calendar.reset();
        groups.clear();
        spare.clear();
    }

    @Override
    public void add(Event event) {
        start(event, false);
    }

    @Override
    public void addFirst(Event event) {
        Event first = getFirst();
        if (first != null && first.compareTo(event) < 0)
            addBefore(event, first);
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
        ScheduledEvent next = calendar.peekNextEvent();
        return next == null ? null : ((Group)next.process()).head;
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
        if (!group.remove(position)) group.token.cancel();
        return true;
    }

    @Override
    public Event removeFirst() {
        if (isEmpty()) return null;
        calendar.processNextEvent();
        Event event = taken.head;
        if (taken.remove(0)) post(taken, taken.head, true);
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

    /** {@return the pending events, in running order} */
    @Override
    public String toString() {
        StringJoiner text = new StringJoiner(", ", "NextevEventList[", "]");
        try {
            for (Event event : inOrder()) text.add(event.time() + ": " + event);
        } catch (IllegalStateException unavailable) {
            text.add(unavailable.getMessage());
        }
        return text.toString();
    }

    @Override
    public void close() {
        calendar.close();
    }

    private void start(Event event, boolean ahead) {
        if (event.time() >= 0 && event.time() < calendar.nowDouble()) rewind();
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
        group.token = ahead ? calendar.postEventAhead(group, null, event.time(), priority)
                            : calendar.postEvent(group, null, event.time(), priority);
    }

    /** SSJ's clock is behind the calendar's only if a user has called removeFirst. */
    private void rewind() {
        List<ScheduledEvent> pending = calendar.events(Integer.MAX_VALUE);
        calendar.reset();
        for (ScheduledEvent event : pending) {
            Group group = (Group)event.process();
            post(group, group.head, false);
        }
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
        List<Event> all = new ArrayList<>();
        for (ScheduledEvent event : calendar.events(Integer.MAX_VALUE))
            all.addAll(((Group)event.process()).members());
        return all;
    }

    private Event first(Predicate<Event> matches) {
        return inOrder().stream().filter(matches).findFirst().orElse(null);
    }
}
