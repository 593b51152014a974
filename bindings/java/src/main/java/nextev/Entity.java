package nextev;

/** Something that waits in a {@link QueueList}. Lists tell entities apart by identity. */
public class Entity {
    private int queueingPriority;

    /** An entity with priority 0. */
    public Entity() {}

    /**
     * {@return what a list reads when the entity is inserted; higher priorities stand further
     * forward}
     */
    public int getQueueingPriority() {
        return queueingPriority;
    }

    /**
     * Sets the priority. To move an entity that is waiting already, follow this with {@link
     * QueueList#updatePriority}.
     *
     * @param priority the higher goes first
     */
    public void setQueueingPriority(int priority) {
        queueingPriority = priority;
    }

    /** {@return its class, its identity and its priority} */
    @Override
    public String toString() {
        return super.toString() + "[priority=" + queueingPriority + "]";
    }
}
