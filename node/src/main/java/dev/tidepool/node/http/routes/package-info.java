/** The endpoints of the HTTP API, and its WebSocket. */
package dev.tidepool.node.http.routes;
