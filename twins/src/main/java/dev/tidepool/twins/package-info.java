/** Ready fish for a small factory: workpieces, machines, robots, and the route of a case. */
package dev.tidepool.twins;
