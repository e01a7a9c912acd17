package dev.tidepool.node.demo;

import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;

/** What happens in the demo. Every state that it prints is what a node's process answered. */
final class Story {
  private static final String FIRST = "4710";
  private static final String SECOND = "4711";
  private static final String FRESH = "fresh";
  private static final String MACHINED = "machined by mill-1";
  private static final String PACKAGED = "machined by mill-1 and packaged by robot-1";

  private final Workshop workshop;
  private final PrintWriter out;

  Story(Workshop workshop, PrintWriter out) {
    this.workshop = workshop;
    this.out = out;
  }

  void tell() throws IOException, InterruptedException {
    out.println("1. Three nodes start, each a process with a log of its own.");
    NodeProcess machine = workshop.start("machine");
    NodeProcess office = workshop.start("office");
    NodeProcess robot = workshop.start("robot");
    int officePort = office.open();
    Cable cable = workshop.layCable(officePort);
    int robotPort = robot.open(officePort);
    int machinePort = machine.open(cable.port());
    show(
        machine,
        "process %d, UDP port %d, dials the office through a cable"
            .formatted(machine.pid(), machinePort));
    show(office, "process %d, UDP port %d".formatted(office.pid(), officePort));
    show(robot, "process %d, UDP port %d, dials the office".formatted(robot.pid(), robotPort));

    step(
        "2. The machine finishes workpiece "
            + FIRST
            + ". The office passes the event on to the robot.");
    machine.ask("machined " + FIRST);
    for (NodeProcess node : List.of(machine, office, robot)) expect(node, FIRST, 1, MACHINED);

    step(
        "3. The cable is cut. The machine finishes workpiece "
            + SECOND
            + ", and nobody else hears of it.");
    cable.cut();
    machine.ask("machined " + SECOND);
    expect(machine, SECOND, 1, MACHINED);
    for (NodeProcess node : List.of(office, robot)) expect(node, SECOND, 0, FRESH);

    step(
        "4. The robot packages "
            + SECOND
            + ". Its twin ignores that: a fresh workpiece cannot be packaged.");
    robot.ask("packaged " + SECOND);
    expect(machine, SECOND, 1, MACHINED);
    for (NodeProcess node : List.of(office, robot)) expect(node, SECOND, 1, FRESH);

    step("5. The cable is mended. Datagrams lost in it: " + cable.mend() + ".");
    out.println(
        "   The machine's event arrives late and sorts first, so twins roll back and replay.");
    for (NodeProcess node : List.of(office, robot)) {
      show(node, "its observer is told of a time travel");
      for (String line : node.ask("travel").split("\t", -1)) out.println(" ".repeat(14) + line);
    }

    step("6. Every node has folded the same events in the same order.");
    for (NodeProcess node : List.of(machine, office, robot)) expect(node, SECOND, 2, PACKAGED);
    step("All three agree.");
  }

  private void expect(NodeProcess node, String workpiece, int events, String state)
      throws InterruptedException {
    show(node, node.expect("show " + workpiece, DemoNode.summary(workpiece, state, events)));
  }

  private void step(String text) {
    out.println();
    out.println(text);
  }

  private void show(NodeProcess node, String text) {
    out.printf("   %-8s %s%n", node.name(), text);
  }
}
