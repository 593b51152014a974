/** Calendars, the event queue, and waiting lines with DESMO-J's names. */
package nextev;
