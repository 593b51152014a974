package nextev;

/** Something that waits in a {@link QueueList}. Lists tell entities apart by identity. */
public class Entity {
    private int queueingPriority;

    /** An entity with priority 0. */
    public Entity() {}

    /** Higher priorities stand further forward. A list reads this when the entity is inserted. */
    public int getQueueingPriority() {
        return queueingPriority;
    }

    /**
     * To move an entity that is waiting already, follow this with {@link
     * QueueList#updatePriority}.
     */
    public void setQueueingPriority(int priority) {
        queueingPriority = priority;
    }
}
