/** An event list for a simulation kit, the host, that keeps its own clock and its own events. */
package nextev.host;
