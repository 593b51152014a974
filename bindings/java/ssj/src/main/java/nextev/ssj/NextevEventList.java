package nextev.ssj;

import java.util.Collections;
import java.util.Iterator;
import java.util.ListIterator;
import nextev.Clock;
import nextev.NativeObject;
import nextev.TimeInconsistencyException;
import umontreal.ssj.simevents.Event;
import umontreal.ssj.simevents.eventlist.EventList;
import umontreal.ssj.util.PrintfFormat;

/**
 * An SSJ event list on a nextev calendar: {@code new Simulator(new NextevEventList())}.
 *
 * <p>Iterators are read-only copies. Any thread may use a list, so long as calls do not overlap.
 */
public final class NextevEventList implements EventList, NativeObject {
    /** SSJ sets a field of each event aside for event lists. */
    private final nextev.host.EventList<Event> list =
            new nextev.host.EventList<>(Clock.F64, Event::getRa, Event::setRa);

    /** An empty list. */
    public NextevEventList() {}

    @Override
    public boolean isEmpty() {
        return list.isEmpty();
    }

    @Override
    public void clear() {
        list.clear();
    }

    @Override
    public void add(Event event) {
        list.add(time(event), priority(event), event);
    }

    @Override
    public void addFirst(Event event) {
        list.addFirst(time(event), priority(event), event);
    }

    @Override
    public void addBefore(Event event, Event other) {
        list.addBefore(event, other);
    }

    @Override
    public void addAfter(Event event, Event other) {
        list.addAfter(event, other);
    }

    @Override
    public Event getFirst() {
        return list.first();
    }

    @Override
    public Event getFirstOfClass(String name) {
        return list.findIf(event -> event.getClass().getName().equals(name));
    }

    @Override
    public <E extends Event> E getFirstOfClass(Class<E> type) {
        return type.cast(list.findIf(event -> event.getClass() == type));
    }

    @Override
    public boolean remove(Event event) {
        return list.remove(event);
    }

    @Override
    public Event removeFirst() {
        return list.removeFirst();
    }

    @Override
    public Iterator<Event> iterator() {
        return listIterator();
    }

    @Override
    public ListIterator<Event> listIterator() {
        return Collections.unmodifiableList(list.events()).listIterator();
    }

    /** {@return the pending events, in running order and in the format of SSJ's own lists} */
    @Override
    public String toString() {
        StringBuilder text = new StringBuilder("Contents of the event list NextevEventList:");
        try {
            for (Event event : list.events())
                text.append(PrintfFormat.NEWLINE + PrintfFormat.g(12, 7, event.time()) + ", " +
                            PrintfFormat.g(8, 4, event.priority()) + " : " + event);
        } catch (IllegalStateException unavailable) {
            text.append(" " + unavailable.getMessage());
        }
        return text.toString();
    }

    @Override
    public void close() {
        list.close();
    }

    private static double time(Event event) {
        if (event.time() < 0)
            throw new TimeInconsistencyException("the time " + event.time() + " is negative");
        return event.time();
    }

    /** SSJ runs the lower priority first, so this maps doubles to longs in reverse order. */
    private static long priority(Event event) {
        long bits = Double.doubleToLongBits(event.priority() + 0.0);
        return ~(bits < 0 ? bits ^ Long.MAX_VALUE : bits);
    }
}
