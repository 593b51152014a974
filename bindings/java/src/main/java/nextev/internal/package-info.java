/** No part of the API. Using it directly can crash the JVM. */
package nextev.internal;
