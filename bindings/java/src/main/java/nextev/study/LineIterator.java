package nextev.study;

import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Set;

/** Those in line at the start come from a copy. Later arrivals are met by reading one ahead. */
final class LineIterator<E> implements Iterator<E> {
    private final WaitingLine<E> line;
    private final List<E> start;
    /** Made only once the line has changed. */
    private Set<E> met;
    private int index;
    private E current;
    private E ahead;
    private E chosen;
    private boolean removable;

    LineIterator(WaitingLine<E> line) {
        this.line = line;
        start = line.entities();
    }

    @Override
    public boolean hasNext() {
        if (chosen == null || !line.containsSame(chosen)) chosen = choose();
        return chosen != null;
    }

    @Override
    public E next() {
        if (!hasNext()) throw new NoSuchElementException();
        current = chosen;
        chosen = null;
        ahead = line.succ(current);
        removable = true;
        return current;
    }

    @Override
    public void remove() {
        if (!removable || !line.containsSame(current) || !line.remove(current))
            throw new IllegalStateException("there is no current entity");
        removable = false;
    }

    private E choose() {
        if (ahead != null && (index == start.size() || ahead != start.get(index)) &&
            line.containsSame(ahead) && meet(ahead))
            return ahead;
        while (index < start.size()) {
            E entity = start.get(index++);
            if (line.containsSame(entity)) return entity;
        }
        if (ahead == null) return null;
        E entity = line.containsSame(current) ? line.succ(current) : line.first();
        while (entity != null && !meet(entity)) entity = line.succ(entity);
        return entity;
    }

    /** Whether it is a later arrival that has not been met. If so, it now has. */
    private boolean meet(E entity) {
        if (met == null) {
            met = Collections.newSetFromMap(new IdentityHashMap<>());
            met.addAll(start);
        }
        return met.add(entity);
    }
}
