package nextev.internal;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/** The slots of the entities that are plain values, by value and then in order of arrival. */
final class Equals {
    private final Map<Object, Set<Integer>> slots = new HashMap<>();

    /**
     * Whether its identity is an accident of boxing or of how it was made. Such classes are final.
     */
    static boolean isValue(Object it) {
        return it instanceof String || it instanceof Integer || it instanceof Long ||
                it instanceof Double || it instanceof Float || it instanceof Short ||
                it instanceof Byte || it instanceof Character || it instanceof Boolean;
    }

    void add(Object entity, int slot) {
        if (isValue(entity))
            slots.computeIfAbsent(entity, unused -> new LinkedHashSet<>(2)).add(slot);
    }

    void remove(Object entity, int slot) {
        if (isValue(entity))
            slots.computeIfPresent(entity,
                                   (unused, all) -> all.remove(slot) && all.isEmpty() ? null : all);
    }

    Set<Integer> of(Object entity) {
        return slots.getOrDefault(entity, Set.of());
    }
}
