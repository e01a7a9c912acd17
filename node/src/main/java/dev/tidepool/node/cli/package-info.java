/** What all commands share: how they fail, show progress and print other people's text. */
package dev.tidepool.node.cli;
