// Actyx Pond's side of the benchmarks, on its test store: no disk, no network and no decoding.
// The argument is a file with an event a line. Each line of input, such as ["wake", "machine:m7"],
// runs one round and is answered with its figure. A wrong state ends the process.
const assert = require('node:assert')
const fs = require('node:fs')
const readline = require('node:readline')
const { FishId, Pond, Tag } = require('@actyx/pond')

const BATCH_EVENTS = 1000
// The test store overflows its stack on many more.
const MAX_PUSH_EVENTS = 50000
const EMPTY = { events: 0, checksum: 0 }

const placed = (event, stream, offset, lamport) =>
  ({ ...event, stream, offset, lamport, timestamp: 1.7e15 + lamport })

// Lamports are even, so that a late event fits between any two.
const history = fs.readFileSync(process.argv[2], 'utf8').trimEnd().split('\n')
  .map((line, i) => placed(JSON.parse(line), 'online-0', i, 2 * i + 2))

const mix = (hash, number) => (Math.imul(hash, 31) + number) | 0

// Texts count by their length, which is less work than the other contenders do.
function plus(tally, { machine, workpiece, result, cycleMs, spindle }) {
  const hash = mix(mix(machine.length + workpiece.length + result.length, cycleMs), spindle * 10)
  return { events: tally.events + 1, checksum: mix(tally.checksum, hash) }
}

const plainFold = (events) => events.reduce((tally, event) => plus(tally, event.payload), EMPTY)

let fishCount = 0

/** Observes a new fish. Gives a function that waits for a state, and checks it. */
function watch(pond, tag) {
  let latest
  let onState = () => {}
  const fishId = FishId.of('tally', `${fishCount++}`, 1)
  pond.observe({ fishId, where: Tag(tag), initialState: EMPTY, onEvent: plus }, (state) => {
    latest = state
    onState()
  })
  return async (expected) => {
    while (!(latest?.events >= expected.events)) await new Promise((wake) => (onState = wake))
    assert.deepStrictEqual(latest, expected)
  }
}

async function micros(work) {
  const start = performance.now()
  await work()
  return (performance.now() - start) * 1e3
}

function pushHistory(pond, atOnce) {
  for (let from = 0; from < history.length; from += atOnce)
    pond.directlyPushEvents(history.slice(from, from + atOnce))
}

let stored
let traveller

/** One pond that holds the history, for all rounds. */
function pondWithHistory() {
  if (!stored) pushHistory((stored = Pond.test()), MAX_PUSH_EVENTS)
  return stored
}

const rounds = {
  async wake(tag) {
    const pond = pondWithHistory()
    const expected = plainFold(history.filter((event) => event.tags.includes(tag)))
    return (expected.events * 1e6) / (await micros(() => watch(pond, tag)(expected)))
  },

  async fanOut() {
    const expected = new Map()
    for (const { payload } of history)
      expected.set(payload.workpiece, plus(expected.get(payload.workpiece) ?? EMPTY, payload))
    const pond = Pond.test()
    const twins = [...expected].map(([id, state]) => [watch(pond, `workpiece:${id}`), state])
    await Promise.all(twins.map(([reaches]) => reaches(EMPTY)))
    const taken = await micros(() => {
      pushHistory(pond, BATCH_EVENTS)
      return Promise.all(twins.map(([reaches, state]) => reaches(state)))
    })
    pond.dispose()
    return (history.length * 1e6) / taken
  },

  async lateEvent(depth) {
    const pond = pondWithHistory()
    traveller ??= watch(pond, 'workpiece')
    await traveller(plainFold(history))
    const place = history.length - depth
    const late = placed(history[0], `returning${history.length}-0`, 0, history[place].lamport - 1)
    history.splice(place, 0, late)
    const expected = plainFold(history)
    return micros(() => {
      pond.directlyPushEvents([late])
      return traveller(expected)
    })
  },
}

async function main() {
  for await (const line of readline.createInterface({ input: process.stdin })) {
    const [name, ...parameters] = JSON.parse(line)
    console.log(`answer: ${await rounds[name](...parameters)}`)
  }
  process.exit()
}

main()
