package desmoj.core.simulator;

import nextev.Clock;

/**
 * An event list for DESMO-J 2.5.1e: {@code experiment.setEventList(NextevEventList.class)}. It is
 * in DESMO-J's package because the methods that it overrides are private to that.
 */
public final class NextevEventList extends EventList {
    private final nextev.host.EventList<EventNote> list = new nextev.host.EventList<>(Clock.TICKS);

    /** An empty list. */
    public NextevEventList() {}

    @Override
    void insert(EventNote note) {
        list.add(note.getTime().getTimeInEpsilon(), note.getPriority(), note);
        attach(note);
    }

    @Override
    void insertAsFirst(EventNote note) {
        list.addFirst(note.getTime().getTimeInEpsilon(), note.getPriority(), note);
        attach(note);
    }

    @Override
    void insertBefore(EventNote other, EventNote note) {
        list.addBefore(note, other);
        attach(note);
    }

    @Override
    void insertAfter(EventNote other, EventNote note) {
        list.addAfter(note, other);
        attach(note);
    }

    @Override
    void remove(EventNote note) {
        list.remove(note);
        detach(note);
    }

    @Override
    EventNote removeFirst() {
        EventNote note = list.removeFirst();
        if (note != null) detach(note);
        return note;
    }

    @Override
    boolean isEmpty() {
        return list.isEmpty();
    }

    @Override
    EventNote firstNote() {
        return list.first();
    }

    @Override
    EventNote lastNote() {
        return list.last();
    }

    @Override
    EventNote nextNote(EventNote note) {
        return list.next(note);
    }

    @Override
    EventNote prevNote(EventNote note) {
        return list.previous(note);
    }

    @Override
    boolean isRandomizingConcurrentEvents() {
        return false;
    }

    // DESMO-J leaves it to the list to tell everybody in a note whether they are scheduled.
    private static void attach(EventNote note) {
        for (Schedulable party : parties(note))
            if (party != null) party.addEventNote(note);
    }

    private static void detach(EventNote note) {
        for (Schedulable party : parties(note))
            if (party != null) party.removeEventNote(note);
    }

    private static Schedulable[] parties(EventNote note) {
        return new Schedulable[] {note.getEntity1(), note.getEntity2(), note.getEntity3(),
                                  note.getEvent()};
    }
}
