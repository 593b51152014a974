/** What a queueing study needs: waiting lines, servers and statistics. */
package nextev.study;
