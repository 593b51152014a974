package nextev.process;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * All that was made on a simulation, in that order. The references are weak, since a model may make
 * a condition for each customer.
 */
final class Waitables {
    private final List<WeakReference<Waitable>> references = new ArrayList<>();
    private final Set<Waitable> kept = new HashSet<>();
    private int sweepAt = 16;

    void add(Waitable it) {
        if (references.size() >= sweepAt) {
            references.removeIf(reference -> reference.refersTo(null));
            sweepAt = 16 + 2 * references.size();
        }
        references.add(new WeakReference<>(it));
    }

    /** For one that a report must find, whatever the collector does. */
    void keep(Waitable it) {
        kept.add(it);
    }

    List<Waitable> all() {
        List<Waitable> all = new ArrayList<>();
        for (WeakReference<Waitable> reference : references) {
            Waitable it = reference.get();
            if (it != null) all.add(it);
        }
        return all;
    }
}
