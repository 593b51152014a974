package desmoj.core.simulator;

import nextev.Clock;
import nextev.study.Discipline;
import nextev.study.WaitingLine;

/**
 * Takes the place of DESMO-J 2.5.1e's class of this name, which its queues construct themselves. So
 * it must come before DESMO-J on the class path. The superclass still keeps the statistics. A bad
 * call is passed on to it, which then only warns.
 *
 * @param <E> the entities
 */
public class QueueListFifo<E extends Entity> extends QueueListStandard<E> {
    private final WaitingLine<E> line = new WaitingLine<>(Clock.TICKS, Discipline.FIFO);

    /** An empty list. */
    public QueueListFifo() {
        abbreviation = "FIFO";
    }

    @Override
    public void insert(E entity) {
        if (!isNew(entity))
            sendWarning("The entity was not inserted.", "QueueListFifo.insert",
                        "It is null, or is in the queue already.", "Ask contains() first.");
        else if (line.insert(entity, entity.getQueueingPriority()))
            admit(entity);
    }

    @Override
    boolean insertBefore(E entity, E other) {
        if (!isNew(entity) || other == null) return super.insertBefore(entity, other);
        return line.insertBefore(entity, other) && admit(entity);
    }

    @Override
    boolean insertAfter(E entity, E other) {
        if (!isNew(entity) || other == null) return super.insertAfter(entity, other);
        return line.insertAfter(entity, other) && admit(entity);
    }

    @Override
    public boolean remove(E entity) {
        if (entity == null || !line.remove(entity)) return super.remove(entity);
        entity.removeQueueBased(clientQ);
        statisticalRemove(entity);
        return true;
    }

    @Override
    public boolean remove(int index) {
        return remove(get(index));
    }

    @Override
    public boolean contains(E entity) {
        return entity == null ? super.contains(null) : line.contains(entity);
    }

    @Override
    public boolean isEmpty() {
        return line.isEmpty();
    }

    @Override
    public E first() {
        return line.first();
    }

    @Override
    public E last() {
        return line.last();
    }

    @Override
    public E get(int index) {
        return index < 0 || index >= line.size() ? super.get(index) : line.get(index);
    }

    @Override
    public int get(E entity) {
        return line.indexOf(entity);
    }

    @Override
    E pred(E entity) {
        return entity == null ? super.pred(null) : line.pred(entity);
    }

    @Override
    public E succ(E entity) {
        return entity == null ? super.succ(null) : line.succ(entity);
    }

    @Override
    public String toString() {
        StringBuilder text = new StringBuilder();
        int index = 0;
        for (E entity : line) text.append(index++).append(":[").append(entity).append("]<br>");
        return isEmpty() ? "-" : text.toString();
    }

    private boolean isNew(E entity) {
        return entity != null && !line.contains(entity);
    }

    private boolean admit(E entity) {
        entity.addQueueBased(clientQ);
        statisticalInsert(entity);
        return true;
    }
}
