package nextev;

/** A {@link Calendar} of ticks, under the name that code ported from IKR SimLib constructs. */
public class OrderedTreeSetCalendar extends Calendar {
    /** An empty calendar at tick 0. */
    public OrderedTreeSetCalendar() {}
}
