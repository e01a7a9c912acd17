openapi: 3.1.0
info:
  title: Tidepool
  version: 0.1.0
  description: The API of one node. The calls for events and blobs are those of Actyx 2.
  license: {name: Apache-2.0, identifier: Apache-2.0}
servers:
  - url: /api/v2
security:
  - token: []
paths:
  /auth:
    post:
      summary: Gives an app a token, good for 24 hours or until the node restarts
      security: []
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [appId, displayName, version]
              properties:
                appId: {type: string, maxLength: 255, pattern: '^[a-z0-9-]+(\.[a-z0-9-]+)*$'}
                displayName: {type: string}
                version: {type: string}
                signature: {type: string, description: "The app's secret, if the node asks for one"}
      responses:
        '200':
          description: The token
          content:
            application/json:
              schema: {type: object, required: [token], properties: {token: {type: string}}}
        default: {$ref: '#/components/responses/Error'}
  /openapi.yaml:
    get:
      summary: This description
      security: []
      responses:
        '200': {description: OpenAPI 3.1, content: {application/yaml: {}}}
  /node/id:
    get:
      summary: The node's id
      security: []
      responses:
        '200': {description: 43 characters, content: {text/plain: {schema: {type: string}}}}
  /node/info:
    get:
      summary: What the Actyx clients ask of a node
      responses:
        '200':
          description: The version begins with that of the Actyx API
          content:
            application/json:
              schema:
                type: object
                properties:
                  connectedNodes: {type: integer}
                  uptime: {type: object, properties: {secs: {type: integer}, nanos: {type: integer}}}
                  version: {type: string}
                  swarmState:
                    type: object
                    properties:
                      peersStatus:
                        description: By node id. Linked, reached through others, reporting a problem, or out of reach.
                        type: object
                        additionalProperties: {enum: [LowLatency, HighLatency, PartiallyWorking, NotWorking]}
        default: {$ref: '#/components/responses/Error'}
  /node/status:
    get:
      summary: What the node holds, runs and is linked to
      responses:
        '200':
          description: The status
          content:
            application/json:
              schema:
                type: object
                properties:
                  name: {type: string}
                  id: {type: string}
                  version: {type: string}
                  uptimeSeconds: {type: integer}
                  events: {type: integer}
                  streams: {type: integer}
                  peers:
                    type: array
                    items: {type: object, properties: {nodeId: {type: string}, address: {type: string}}}
                  fish: {$ref: '#/components/schemas/FishTypes'}
        default: {$ref: '#/components/responses/Error'}
  /swarm:
    get:
      summary: What the node knows of its swarm
      responses:
        '200':
          description: The status
          content: {application/json: {schema: {$ref: '#/components/schemas/Swarm'}}}
        default: {$ref: '#/components/responses/Error'}
  /swarm/sync:
    post:
      summary: Waits until the node and its linked peers hold what the others held at the call
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                timeoutSeconds: {type: number, exclusiveMinimum: 0, maximum: 3600, default: 30}
      responses:
        '200':
          description: They do. Otherwise the answer is ERR_TIMEOUT, and says what is missing.
          content: {application/json: {schema: {type: object, properties: {synced: {const: true}}}}}
        default: {$ref: '#/components/responses/Error'}
  /swarm/retire:
    post:
      summary: Takes a node off the roster of the whole swarm. For operators.
      requestBody: {$ref: '#/components/requestBodies/NodeChoice'}
      responses:
        '200': {$ref: '#/components/responses/Member'}
        default: {$ref: '#/components/responses/Error'}
  /swarm/reinstate:
    post:
      summary: Puts a retired node back on the roster. For operators.
      requestBody: {$ref: '#/components/requestBodies/NodeChoice'}
      responses:
        '200': {$ref: '#/components/responses/Member'}
        default: {$ref: '#/components/responses/Error'}
  /health:
    servers: [{url: /}]
    get:
      summary: Whether the node can do its work. Being cut off from peers does not count against it.
      security: []
      responses:
        '200':
          description: It can. With "warning", it has a problem that GET /swarm names.
          content: {application/json: {schema: {type: object, properties: {status: {enum: [ok, warning]}}}}}
        '503': {description: 'It cannot store events ({"status":"failing"}), or is stopping (an error)', content: {application/json: {}}}
  /metrics:
    servers: [{url: /}]
    get:
      summary: Figures for Prometheus. It takes a secret only if the node asks apps for theirs.
      security: [{}, {secret: []}]
      responses:
        '200': {description: Prometheus's text format, content: {text/plain: {}}}
        default: {$ref: '#/components/responses/Error'}
  /events/offsets:
    get:
      summary: The highest offset of each stream
      responses:
        '200':
          description: toReplicate counts the events that peers have told of and that are not here yet
          content:
            application/json:
              schema:
                type: object
                properties:
                  present: {$ref: '#/components/schemas/OffsetMap'}
                  toReplicate: {type: object, additionalProperties: {type: integer}}
        default: {$ref: '#/components/responses/Error'}
  /events/publish:
    post:
      summary: Stores a batch of events, whole or not at all
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [data]
              properties:
                data:
                  type: array
                  maxItems: 100000
                  items:
                    type: object
                    required: [tags, payload]
                    properties:
                      tags: {type: array, items: {type: string, minLength: 1}}
                      payload: {description: Any JSON value}
                      idempotencyKey: {type: string, minLength: 1}
      responses:
        '200':
          description: The events are on disk. There is an entry for each, in the same order.
          content:
            application/json:
              schema:
                type: object
                properties:
                  data:
                    type: array
                    items:
                      allOf:
                        - $ref: '#/components/schemas/EventKey'
                        - properties: {timestamp: {type: integer, description: Microseconds since 1970}}
        default: {$ref: '#/components/responses/Error'}
  /imports/{id}:
    parameters:
      - $ref: '#/components/parameters/ImportId'
    get:
      summary: How many events of an import the node has dealt with. For operators.
      responses:
        '200':
          description: 0 for an import that the node has not seen
          content:
            application/json:
              schema: {type: object, properties: {rows: {type: integer}}}
        default: {$ref: '#/components/responses/Error'}
    post:
      summary: Stores a batch of an import, less what an earlier attempt stored. For operators.
      parameters:
        - {name: from, in: query, required: true, description: How many events come before the batch, schema: {type: integer, minimum: 0}}
      requestBody:
        required: true
        content:
          application/x-ndjson:
            schema:
              type: object
              required: [tags, payload]
              properties:
                tags: {type: array, items: {type: string, minLength: 1}}
                payload: {description: Any JSON value}
                timestamp: {type: integer, minimum: 0, description: Microseconds since 1970. Default is now.}
                appId: {type: string, description: Default is the caller's}
                idempotencyKey: {type: string, minLength: 1}
      responses:
        '200':
          description: The events and the import's progress are on disk
          content:
            application/json:
              schema: {type: object, properties: {stored: {type: integer}}}
        default: {$ref: '#/components/responses/Error'}
  /imports/{id}/check:
    parameters:
      - $ref: '#/components/parameters/ImportId'
    post:
      summary: Looks for events that are newer than an import's, and not its own. For operators.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [entities]
              properties:
                entities: {type: object, description: The import's earliest timestamp by tag, additionalProperties: {type: integer}}
      responses:
        '200':
          description: Up to five of the tags, each with the timestamp of a newer event
          content:
            application/json:
              schema: {type: object, properties: {newer: {type: object, additionalProperties: {type: integer}}}}
        default: {$ref: '#/components/responses/Error'}
  /imports/{id}/held:
    parameters:
      - $ref: '#/components/parameters/ImportId'
    post:
      summary: Counts how many of some events the node already has, from elsewhere than this import. For operators.
      requestBody:
        required: true
        content: {application/x-ndjson: {schema: {type: object, description: As for storing a batch}}}
      responses:
        '200':
          description: Those with the same tags, payload and, if one is given, timestamp
          content:
            application/json:
              schema: {type: object, properties: {held: {type: integer}}}
        default: {$ref: '#/components/responses/Error'}
  /backup:
    get:
      summary: A consistent copy of the data folder. For operators, one at a time.
      responses:
        '200': {description: It is whole if its last file is tidepool.format, content: {application/zip: {}}}
        default: {$ref: '#/components/responses/Error'}
  /events/query:
    post:
      summary: The results of an AQL query, and then the upper bound as an offsets item
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/Query'}}}
      responses:
        '200': {$ref: '#/components/responses/Items'}
        default: {$ref: '#/components/responses/Error'}
  /events/subscribe:
    post:
      summary: The results for stored events, an offsets item, and then live results
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/Subscription'}}}
      responses:
        '200': {$ref: '#/components/responses/Items'}
        default: {$ref: '#/components/responses/Error'}
  /events/subscribe_monotonic:
    post:
      summary: A subscription in strictly ascending order, which a late event ends with timeTravel
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/Subscription'}}}
      responses:
        '200': {$ref: '#/components/responses/Items'}
        default: {$ref: '#/components/responses/Error'}
  /events:
    get:
      summary: Opens a WebSocket that offers each /events/* call as a service
      description: >-
        Send {"type":"request","requestId","serviceId","payload"} or {"type":"cancel","requestId"}.
        A request gets frames of the type "next", each with an array of items, and then "complete"
        or "error". The token may also be the whole query string.
      security: []
      parameters:
        - {name: access_token, in: query, schema: {type: string}}
      responses:
        '101': {description: The socket is open}
        default: {$ref: '#/components/responses/Error'}
  /twins:
    get:
      summary: The registered fish types
      responses:
        '200':
          description: By name
          content: {application/json: {schema: {$ref: '#/components/schemas/FishTypes'}}}
        default: {$ref: '#/components/responses/Error'}
  /twins/{type}/{id}:
    get:
      summary: A twin's state, having folded all that the node held
      parameters:
        - {name: type, in: path, required: true, schema: {type: string}}
        - {name: id, in: path, required: true, schema: {type: string}}
        - name: at
          in: query
          description: Gives the state just after the twin's last event with at most this lamport
          schema: {type: integer, minimum: 0}
        - name: watch
          in: query
          description: Gives a line for the present state and for each new one. Not with "at".
          schema: {type: boolean}
      responses:
        '200':
          description: The state. In a watch, a failure is a line of the type "diagnostic".
          content:
            application/json: {schema: {$ref: '#/components/schemas/Twin'}}
            application/x-ndjson: {schema: {$ref: '#/components/schemas/Twin'}}
        default: {$ref: '#/components/responses/Error'}
  /blob/{app}/{path}:
    parameters:
      - {name: app, in: path, required: true, description: "- for the token's app", schema: {const: '-'}}
      - {name: path, in: path, required: true, description: Keys joined by slashes, schema: {type: string}}
    get:
      summary: A blob with its content type, or the direct children of a prefix
      responses:
        '200': {description: The blob or the listing, content: {'*/*': {}}}
        '204': {description: There is nothing at or below the path}
        default: {$ref: '#/components/responses/Error'}
    put:
      summary: Stores a blob of at most 10 MiB, in place of all at, below or above the path
      requestBody: {content: {'*/*': {}}}
      responses:
        '204': {description: It is on disk}
        default: {$ref: '#/components/responses/Error'}
    delete:
      summary: Removes all at or below the path
      responses:
        '204': {description: It is gone}
        default: {$ref: '#/components/responses/Error'}
    post:
      summary: Takes the Actyx SDK's quota hint, and does nothing
      responses:
        '204': {description: Nothing was changed}
        default: {$ref: '#/components/responses/Error'}
components:
  parameters:
    ImportId:
      {name: id, in: path, required: true, description: A hash of the import's events, schema: {type: string, pattern: '^[0-9a-f]{16}$'}}
  securitySchemes:
    token: {type: http, scheme: bearer}
    secret: {type: http, scheme: basic, description: An app's id and its secret}
  requestBodies:
    NodeChoice:
      required: true
      content:
        application/json:
          schema:
            type: object
            required: [node]
            properties: {node: {type: string, description: "Its name, its id, or the start of its id"}}
  responses:
    Member:
      description: The decision is on disk. This is the node as it now stands.
      content: {application/json: {schema: {$ref: '#/components/schemas/Member'}}}
    Items:
      description: An item on each line, and an empty line after 15 idle seconds
      content: {application/x-ndjson: {schema: {$ref: '#/components/schemas/Item'}}}
    Error:
      description: A refusal or a failure
      content:
        application/json:
          schema:
            type: object
            required: [code, message]
            properties: {code: {type: string, pattern: '^ERR_'}, message: {type: string}}
  schemas:
    OffsetMap:
      description: The highest offset of each stream. One that is not listed stands at -1.
      type: object
      additionalProperties: {type: integer, minimum: -1}
    EventKey:
      type: object
      properties: {lamport: {type: integer}, stream: {type: string}, offset: {type: integer}}
    Subscription:
      type: object
      required: [query]
      properties:
        query: {type: string, description: AQL}
        lowerBound: {$ref: '#/components/schemas/OffsetMap'}
    Query:
      allOf:
        - $ref: '#/components/schemas/Subscription'
        - properties:
            upperBound: {$ref: '#/components/schemas/OffsetMap'}
            order: {enum: [asc, desc, stream-asc], default: asc}
    Item:
      oneOf:
        - allOf:
            - $ref: '#/components/schemas/EventKey'
            - required: [type, timestamp, appId, tags, payload]
              properties:
                type: {enum: [event, antiEvent]}
                timestamp: {type: integer}
                appId: {type: string}
                tags: {type: array, items: {type: string}}
                payload: {description: Any JSON value}
                idempotencyKey: {type: string}
                caughtUp: {type: boolean, description: Only in subscribe_monotonic}
        - required: [type, offsets]
          properties: {type: {const: offsets}, offsets: {$ref: '#/components/schemas/OffsetMap'}}
        - required: [type, severity, message]
          properties: {type: {const: diagnostic}, severity: {enum: [warning, error]}, message: {type: string}}
        - required: [type, newStart]
          properties: {type: {const: timeTravel}, newStart: {$ref: '#/components/schemas/EventKey'}}
    FishTypes:
      type: array
      items: {type: object, properties: {name: {type: string}, version: {type: integer}}}
    Horizon:
      type: object
      properties:
        lamport: {type: integer, description: Events with a lower one are settled}
        time: {type: [string, 'null'], format: date-time, description: 'In time order, earlier events are settled'}
    NodeName:
      type: object
      properties:
        name: {type: string}
        id: {type: [string, 'null'], description: Null for a node that is expected and has not joined}
    Member:
      description: Of a node that is out of reach, this is the last that was heard
      allOf:
        - $ref: '#/components/schemas/NodeName'
        - properties:
            role: {enum: [writer, expected, read-only, retired]}
            reach: {enum: [self, linked, relayed, unreachable]}
            lag: {type: integer, description: How many of the asked node's events it lacks. Exact only if it is linked.}
            clockSkewMillis: {type: [integer, 'null'], description: How far its clock is ahead of the swarm's}
            holdsBack: {type: boolean}
            promised: {$ref: '#/components/schemas/Horizon'}
            addresses: {type: array, items: {type: string}}
            fish:
              type: array
              items:
                type: object
                properties:
                  name: {type: string}
                  version: {type: integer}
                  code: {type: string, description: A fingerprint of its code}
                  skipped: {type: integer, description: Events that its twins could not read since the node started}
            problems: {$ref: '#/components/schemas/Sentences'}
    Swarm:
      type: object
      properties:
        nodes: {type: array, description: The asked node comes first, items: {$ref: '#/components/schemas/Member'}}
        horizon:
          allOf:
            - $ref: '#/components/schemas/Horizon'
            - properties:
                heldBackBy: {type: array, description: Furthest back first, items: {$ref: '#/components/schemas/NodeName'}}
        behind: {type: integer, description: Events that linked peers hold and this node lacks}
        breaks:
          type: object
          properties:
            events: {type: integer, description: How many arrived below the horizon since the node started}
            last:
              type: [object, 'null']
              properties:
                firstEventId: {type: string}
                events: {type: integer}
                horizon: {$ref: '#/components/schemas/Horizon'}
        problems: {$ref: '#/components/schemas/Sentences', description: 'Incidents of the last minute, such as a peer with another key'}
        fishDifferences: {$ref: '#/components/schemas/Sentences', description: Why twins may differ between nodes}
    Sentences: {type: array, items: {type: string}}
    Twin:
      type: object
      properties:
        state: {description: The fish's state as JSON}
        events: {type: integer, description: How many events were folded}
        skipped: {type: integer, description: How many could not be read}
        recentSkips:
          description: The last ten of those
          type: array
          items: {type: object, properties: {eventId: {type: string}, reason: {type: string}}}
        timeTravels: {type: integer}
        settled: {type: boolean, description: Whether every event in the state is below the horizon}
        settledState: {description: The fold of the events below the horizon}
        host: {type: string, description: The node's name}
