package nextev;

/** What an event does when it runs or is cancelled. */
@FunctionalInterface
public interface CalendarCallback {
    /** Does it. An exception reaches whoever ran or cancelled the event, which is then gone. */
    void execute();
}
