openapi: 3.0.3
info:
  title: Sealbook
  version: "1"
  license: {name: Apache-2.0}
  description: |
    Find, seal and anchor the sensitive entities in supply-chain documents.

    A file is either the whole request body, with its options in the query, or the part `file` of a
    multipart form, with its options in the query or the form. An unknown option is refused.
    All offsets count code points.
servers: [{url: /}]
security: [{token: []}]
tags:
  - {name: Documents, description: "Seal, open and erase, as the token's identity."}
  - {name: Audit, description: Verify files and read the ledger's log.}
  - {name: Policy, description: The owner's Cedar policy and its grants.}
  - {name: Presidio, description: "Microsoft Presidio's API. It keeps nothing, and needs no token on loopback."}
  - {name: Service, description: The service itself.}

x-shared:
  local: &local [{}, {token: []}]
  binary: &binary {schema: {type: string, format: binary}}
  errors: &errors
    "400": {$ref: "#/components/responses/BadRequest"}
    "401": {$ref: "#/components/responses/Unauthorized"}
    "403": {$ref: "#/components/responses/Forbidden"}
    "413": {$ref: "#/components/responses/TooLarge"}
    "429": {$ref: "#/components/responses/Busy"}
    default: {$ref: "#/components/responses/Error"}
  opening: &opening
    <<: *errors
    "410": {$ref: "#/components/responses/Erased"}
    "422": {$ref: "#/components/responses/Unprocessable"}

paths:
  /v1/submit:
    post:
      operationId: submit
      tags: [Documents]
      summary: Seal a document, anchor it, and get the sealed file
      description: Concurrent submissions share transactions. Nothing is anchored of a document that cannot be read to its end.
      parameters:
        - name: Idempotency-Key
          in: header
          description: Repeating the request with this key within seven days, as the same identity, gives the same sealed file and anchors nothing twice.
          schema: {type: string, maxLength: 255}
        - $ref: "#/components/parameters/name"
        - $ref: "#/components/parameters/format"
        - $ref: "#/components/parameters/encoding"
        - $ref: "#/components/parameters/party"
        - $ref: "#/components/parameters/shareBody"
      requestBody:
        required: true
        content:
          application/octet-stream: *binary
          multipart/form-data:
            schema:
              type: object
              required: [file]
              properties:
                file: {type: string, format: binary}
                corrections:
                  type: string
                  description: A JSON array of records as /v1/detect gives them. Each one's `entities` are sealed in place of those found.
                  example: '[{"record":1,"entities":[{"type":"PERSON","field":0,"start":4,"end":16}]}]'
      responses:
        <<: *errors
        "200":
          description: "The document is anchored. The body is the sealed file or, with `Accept: application/json`, a description that includes it."
          headers:
            Sealbook-Document: {$ref: "#/components/headers/Document"}
            Sealbook-Records: {schema: {type: integer}}
            Sealbook-Entities: {schema: {type: integer}}
            Sealbook-Repeated: {description: Whether an earlier request with this key sealed it., schema: {type: boolean}}
          content:
            application/octet-stream: *binary
            application/json: {schema: {$ref: "#/components/schemas/Submission"}}
        "409":
          description: The key was used for another document or other options.
          content: &error {application/json: {schema: {$ref: "#/components/schemas/Error"}}}
        "422": {$ref: "#/components/responses/Unprocessable"}

  /v1/detect:
    post:
      operationId: detect
      tags: [Documents]
      summary: See what submit would seal
      parameters:
        - $ref: "#/components/parameters/name"
        - $ref: "#/components/parameters/format"
        - $ref: "#/components/parameters/encoding"
        - $ref: "#/components/parameters/limit"
        - {name: fields, in: query, description: Also give the text of each record's fields., schema: {type: boolean, default: false}}
      requestBody: {$ref: "#/components/requestBodies/File"}
      responses:
        <<: *errors
        "200":
          description: The records, with their entities.
          content: {application/json: {schema: {$ref: "#/components/schemas/Detection"}}}
        "422": {$ref: "#/components/responses/Unprocessable"}

  /v1/redact:
    post:
      operationId: redact
      tags: [Documents]
      summary: Replace a document's entities with placeholders
      description: An entity that the detector misses stays in the output.
      parameters:
        - $ref: "#/components/parameters/name"
        - $ref: "#/components/parameters/format"
        - $ref: "#/components/parameters/encoding"
      requestBody: {$ref: "#/components/requestBodies/File"}
      responses:
        <<: *errors
        "200": {description: The document in its own format. A PDF comes as text., content: {application/octet-stream: *binary}}
        "422": {$ref: "#/components/responses/Unprocessable"}

  /v1/preview:
    get:
      operationId: preview
      tags: [Documents]
      summary: See which types each party would be granted
      parameters: [$ref: "#/components/parameters/party", $ref: "#/components/parameters/shareBody"]
      responses:
        <<: *errors
        "200":
          description: The types, by organisation.
          content:
            application/json:
              schema:
                type: object
                required: [views]
                properties: {views: {type: object, additionalProperties: {$ref: "#/components/schemas/Types"}}}

  /v1/open:
    post:
      operationId: open
      tags: [Documents]
      summary: Open what the policy permits of a sealed file
      description: It verifies the file and commits a grant to the log.
      parameters:
        - $ref: "#/components/parameters/purpose"
        - {name: type, in: query, description: Ask only for these types., schema: {$ref: "#/components/schemas/Types"}}
        - $ref: "#/components/parameters/limit"
      requestBody: {$ref: "#/components/requestBodies/File"}
      responses:
        <<: *opening
        "200":
          description: "The document, with a stand-in for each entity that stays sealed. It is JSON instead with `Accept: application/json`, with `limit`, or if the caller may not see the body."
          headers:
            Sealbook-Document: {$ref: "#/components/headers/Document"}
            Sealbook-Grant: {description: The grant's id in the log., schema: {type: string}}
            Sealbook-Erased: {description: How many records are erased and left out., schema: {type: integer}}
          content:
            application/octet-stream: *binary
            application/json: {schema: {$ref: "#/components/schemas/Opening"}}

  /v1/prove:
    post:
      operationId: prove
      tags: [Documents]
      summary: Make a proof that discloses only some types
      parameters:
        - {name: type, in: query, required: true, description: The types to disclose., example: [MONEY], schema: {$ref: "#/components/schemas/Types"}}
        - $ref: "#/components/parameters/record"
        - $ref: "#/components/parameters/purpose"
      requestBody: {$ref: "#/components/requestBodies/File"}
      responses:
        <<: *opening
        "200": {description: The proof file., content: {application/octet-stream: *binary}}
        "404": {description: The document has no entity of those types., content: *error}

  /v1/find:
    post:
      operationId: find
      tags: [Documents]
      summary: List the records of a sealed file that mention a text
      description: The caller must be allowed all of the document. The grant in the log does not say what was looked for.
      requestBody:
        required: true
        content:
          multipart/form-data:
            schema:
              type: object
              required: [file, text]
              properties:
                file: {type: string, format: binary}
                text: {type: string, description: What to look for., example: Oliver Hartley}
      responses:
        <<: *opening
        "200":
          description: A value for each record that mentions it.
          content:
            application/json:
              schema:
                type: object
                required: [matches]
                properties: {matches: {$ref: "#/components/schemas/Values"}}

  /v1/erase:
    post:
      operationId: erase
      tags: [Documents]
      summary: Destroy the keys of a sealed file, or of some of its records
      description: Only the owner can. The hashes still verify afterwards.
      parameters: [$ref: "#/components/parameters/record"]
      requestBody: {$ref: "#/components/requestBodies/File"}
      responses:
        <<: *errors
        "200":
          description: The records are erased.
          content:
            application/json:
              schema:
                type: object
                required: [document, erased]
                properties: {document: {$ref: "#/components/schemas/DocumentID"}, erased: {$ref: "#/components/schemas/Ranges"}}
        "422": {$ref: "#/components/responses/Unprocessable"}

  /v1/verify:
    post:
      operationId: verify
      tags: [Audit]
      summary: Verify a sealed file or a proof
      requestBody:
        required: true
        content:
          application/octet-stream: *binary
          multipart/form-data:
            schema:
              type: object
              required: [file]
              properties:
                file: {type: string, format: binary}
                trust: {type: string, description: "A trust file, to check against instead of the ledger."}
                original: {type: string, format: binary, description: "A document to compare with. The caller must be allowed all of it, and a grant is logged."}
      responses:
        <<: *opening
        "200":
          description: It is what was anchored. A file that is not gets 422.
          content: {application/json: {schema: {$ref: "#/components/schemas/Verdict"}}}

  /v1/verify/report:
    post:
      operationId: verifyReport
      tags: [Audit]
      summary: Verify some files and get a report on them
      parameters: [$ref: "#/components/parameters/reportFormat"]
      requestBody:
        required: true
        content:
          application/octet-stream: *binary
          multipart/form-data:
            schema:
              type: object
              required: [file]
              properties:
                file: {type: array, items: {type: string, format: binary}}
                trust: {type: string}
      responses:
        <<: *errors
        "200": {$ref: "#/components/responses/Report"}

  /v1/trust:
    get:
      operationId: trust
      tags: [Audit]
      summary: Get the trust file for offline checks
      responses:
        <<: *errors
        "200": {description: The trust file., content: {application/json: {schema: {type: object}}}}

  /v1/log:
    get:
      operationId: log
      tags: [Audit]
      summary: List anchors, grants, revocations, erasures and policy changes
      parameters:
        - &kind {name: kind, in: query, schema: {$ref: "#/components/schemas/Kind"}}
        - &owner {name: owner, in: query, description: An organisation., schema: {type: string}}
        - &document {name: document, in: query, description: OWNER/ID., schema: {type: string}}
        - &reader {name: reader, in: query, description: Only the grants to this ORG or USER@ORG., schema: {type: string}}
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 100}}
        - {name: cursor, in: query, description: The `next` of the page before., schema: {type: string}}
      responses:
        <<: *errors
        "200":
          description: A page of entries, newest first.
          content:
            application/json:
              schema:
                type: object
                required: [entries]
                properties:
                  entries: {type: array, items: {$ref: "#/components/schemas/LogEntry"}}
                  next: {type: string, description: Left out on the last page.}

  /v1/log/report:
    get:
      operationId: logReport
      tags: [Audit]
      summary: Get every page of the log as a report
      parameters: [*kind, *owner, *document, *reader, $ref: "#/components/parameters/reportFormat"]
      responses:
        <<: *errors
        "200": {$ref: "#/components/responses/Report"}

  /v1/policy:
    get:
      operationId: getPolicy
      tags: [Policy]
      summary: Get the policy in force, by default that of the caller's organisation
      parameters: [*owner]
      responses: &policy
        <<: *errors
        "200": {description: The policy in force., content: {application/json: {schema: {$ref: "#/components/schemas/Policy"}}}}
    put:
      operationId: setPolicy
      tags: [Policy]
      summary: Put a policy in force, as the organisation's admin
      requestBody:
        required: true
        content:
          text/plain: {schema: {type: string, description: Cedar.}}
          application/json: {schema: {type: object, required: [text], properties: {text: {type: string}}}}
      responses: *policy

  /v1/policy/try:
    post:
      operationId: tryPolicy
      tags: [Policy]
      summary: Try a policy on a sealed file, committing nothing
      parameters:
        - {name: reader, in: query, description: "An ORG or USER@ORG, by default the caller.", schema: {type: string}}
        - {name: policy, in: query, description: "Cedar, by default the policy in force.", schema: {type: string}}
        - $ref: "#/components/parameters/purpose"
      requestBody: {$ref: "#/components/requestBodies/File"}
      responses:
        <<: *errors
        "200":
          description: The types that the reader would be granted.
          content: {application/json: {schema: {type: object, required: [types], properties: {types: {$ref: "#/components/schemas/Types"}}}}}

  /v1/grants/{grant}/revoke:
    post:
      operationId: revoke
      tags: [Policy]
      summary: End a grant on one of the organisation's documents
      parameters: [{name: grant, in: path, required: true, schema: {type: string}}]
      responses:
        <<: *errors
        "200":
          description: The grant releases no more keys.
          content: {application/json: {schema: {type: object, required: [revoked], properties: {revoked: {type: string}}}}}

  /v1/whoami:
    get:
      operationId: whoami
      tags: [Service]
      summary: Get the token's identity and the detector's types
      responses:
        <<: *errors
        "200":
          description: The caller.
          content:
            application/json:
              schema:
                type: object
                required: [identity, org, model, types]
                properties: {identity: {type: string}, org: {type: string}, model: {type: string}, types: {$ref: "#/components/schemas/Types"}}

  /analyze:
    post:
      operationId: analyze
      tags: [Presidio]
      security: *local
      summary: Find the entities in a text or a list of texts
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/AnalyzeRequest"}}}}
      responses:
        <<: *errors
        "200":
          description: The results in the text's order or, for a list of texts, a list of those.
          content:
            application/json:
              schema:
                anyOf:
                  - &results {type: array, items: {$ref: "#/components/schemas/RecognizerResult"}}
                  - {type: array, items: *results}

  /anonymize:
    post:
      operationId: anonymize
      tags: [Presidio]
      security: *local
      summary: Replace, redact, mask, hash, encrypt or keep the entities of a text
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [text, analyzer_results]
              properties:
                text: {type: string}
                analyzer_results: *results
                anonymizers: {$ref: "#/components/schemas/Operators"}
      responses: &rewrite
        <<: *errors
        "200": {description: The new text., content: {application/json: {schema: {$ref: "#/components/schemas/Rewrite"}}}}
        "422": {description: A span or an operator is wrong., content: *error}

  /deanonymize:
    post:
      operationId: deanonymize
      tags: [Presidio]
      security: *local
      summary: Decrypt what /anonymize encrypted
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [text, anonymizer_results, deanonymizers]
              properties:
                text: {type: string}
                anonymizer_results: {type: array, items: {$ref: "#/components/schemas/OperatorResult"}}
                deanonymizers: {$ref: "#/components/schemas/Operators"}
      responses: *rewrite

  /supportedentities:
    get:
      <<: &listing
        tags: [Presidio]
        security: *local
        parameters: [{name: language, in: query, schema: {type: string, example: en}}]
        responses:
          <<: *errors
          "200": {description: The names., content: {application/json: {schema: {type: array, items: {type: string}}}}}
      operationId: supportedEntities
      summary: List the entity types
  /recognizers:
    get: {<<: *listing, operationId: recognizers, summary: List the recognizers}
  /anonymizers:
    get: {<<: *listing, operationId: anonymizers, summary: List the operators of /anonymize}
  /deanonymizers:
    get: {<<: *listing, operationId: deanonymizers, summary: List the operators of /deanonymize}

  /health:
    get:
      <<: &probe
        tags: [Service]
        security: *local
        responses:
          "200": {description: The service is up., content: {text/plain: {schema: {type: string}}}}
          default: {$ref: "#/components/responses/Error"}
      operationId: health
      summary: Check that the service is up
  /metrics:
    get: {<<: *probe, operationId: metrics, summary: Get metrics for Prometheus}
  /openapi.json:
    get:
      <<: *probe
      operationId: openapi
      summary: Get this description
      responses:
        "200": {description: This description., content: {application/json: {schema: {type: object}}}}
        default: {$ref: "#/components/responses/Error"}

components:
  securitySchemes:
    token:
      type: http
      scheme: bearer
      description: The token in the sign-in link that `sealbook serve` prints, or one from `sealbook token create USER@ORG`.

  parameters:
    name: {name: name, in: query, description: "The file's name, which helps to recognise its format.", example: invoice.txt, schema: {type: string}}
    format: {name: format, in: query, description: "Read the file as this format, such as text or csv.", schema: {type: string}}
    encoding: {name: encoding, in: query, description: "The encoding of a file that is not Unicode, such as gb18030.", schema: {type: string}}
    party:
      name: party
      in: query
      description: ORG=ROLE. The default policy knows buyer, seller, auditor, carrier and bank.
      example: [org2=carrier]
      schema: {type: array, items: {type: string}}
    shareBody: {name: shareBody, in: query, description: Let a carrier or a bank see the text between the entities., schema: {type: boolean, default: false}}
    purpose: {name: purpose, in: query, description: "Goes into the log, where every member can read it.", schema: {type: string, maxLength: 512}}
    record: {name: record, in: query, description: "Only these records, counted from 1.", schema: {type: array, items: {type: integer}}}
    limit: {name: limit, in: query, description: Stop after this many records., schema: {type: integer, minimum: 1}}
    reportFormat: {name: format, in: query, schema: {type: string, enum: [html, csv], default: html}}

  headers:
    Document: {description: "The document, as OWNER/ID.", schema: {type: string}}

  requestBodies:
    File:
      required: true
      content:
        application/octet-stream: *binary
        multipart/form-data: {schema: {type: object, required: [file], properties: {file: {type: string, format: binary}}}}

  responses:
    Report: {description: The report., content: {text/html: {}, text/csv: {}}}
    BadRequest: {description: The request is wrong., content: *error}
    Unauthorized: {description: "The token is missing, unknown, revoked or expired.", content: *error}
    Forbidden: {description: "The policy refuses, or the Host or Origin is another site's.", content: *error}
    Erased: {description: The owner has erased all that was asked for., content: *error}
    TooLarge: {description: The body or the document is over a limit., content: *error}
    Unprocessable: {description: "The document cannot be read, or the sealed file or proof is not what was anchored.", content: *error}
    Busy: {description: The service is overloaded and has done nothing., headers: {Retry-After: {schema: {type: integer}}}, content: *error}
    Error: {description: Any other failure., content: *error}

  schemas:
    Error:
      type: object
      required: [error, code]
      properties:
        error: {type: string, description: The cause. It never quotes a document.}
        code:
          type: string
          enum: [bad_request, unauthorized, denied, wrong_host, wrong_origin, not_found, method_not_allowed, key_reused, erased,
            too_large, unreadable, not_verified, busy, cancelled, internal, unreachable, disk_full]
        verified: {type: boolean, description: "False, with the code not_verified."}
        record: {type: integer, description: "The record that fails verification, if one does."}
    DocumentID: {type: object, required: [owner, id], properties: {owner: {type: string}, id: {type: string}}}
    Types: {type: array, items: {type: string}, description: Entity types. BODY is the text between the entities.}
    Kind: {type: string, enum: [anchor, grant, revoke, erase, policy]}
    Parties: {type: array, items: {type: object, required: [org, role], properties: {org: {type: string}, role: {type: string}}}}
    Ranges:
      type: array
      description: Runs of record numbers, with both ends included.
      items: {type: object, required: [from, to], properties: {from: {type: integer}, to: {type: integer}}}
    Values:
      type: array
      items:
        type: object
        required: [record, type, path, text]
        properties: {record: {type: integer}, type: {type: string}, path: {type: string}, text: {type: string}}
    Submission:
      type: object
      required: [sealed, document, format, model, records, batches, entities, types, repeated]
      properties:
        sealed: {type: string, format: byte, description: The sealed file in base64.}
        document: {$ref: "#/components/schemas/DocumentID"}
        format: {type: string}
        model: {type: string}
        records: {type: integer}
        batches: {type: integer}
        entities: {type: integer}
        types: {type: object, additionalProperties: {type: integer}, description: The entities counted by type.}
        repeated: {type: boolean}
    Detection:
      type: object
      required: [records, truncated]
      properties:
        truncated: {type: boolean}
        records:
          type: array
          items:
            type: object
            required: [record, entities]
            properties:
              record: {type: integer, description: "From 1, with 0 for a table's title and header."}
              fields:
                type: array
                items: {type: object, required: [path, text], properties: {path: {type: string}, label: {type: string}, text: {type: string}}}
              entities:
                type: array
                items:
                  type: object
                  required: [type, field, start, end]
                  properties:
                    type: {type: string}
                    field: {type: integer, description: An index into the record's fields.}
                    start: {type: integer}
                    end: {type: integer}
                    text: {type: string}
                    path: {type: string}
                    score: {type: number}
    Opening:
      type: object
      required: [records, document, format, grant, types, truncated]
      properties:
        document: {$ref: "#/components/schemas/DocumentID"}
        format: {type: string}
        grant: {type: string}
        types: {$ref: "#/components/schemas/Types"}
        erased: {$ref: "#/components/schemas/Ranges"}
        truncated: {type: boolean}
        records:
          type: array
          items:
            type: object
            required: [record, entities, sealed]
            properties:
              record: {type: integer}
              entities: {$ref: "#/components/schemas/Values"}
              sealed: {type: integer, description: How many entities the caller may not see.}
              text: {type: string, description: "The record, if the caller may see the body."}
              parts:
                type: array
                description: That text, cut at its entities.
                items: {type: object, required: [text], properties: {text: {type: string}, type: {type: string}, sealed: {type: boolean}}}
    Verdict:
      type: object
      required: [verified, kind, document, submitter, time, txId, endorsers, parties, records, entities, offline]
      properties:
        verified: {type: boolean}
        kind: {type: string, enum: [sealed, proof]}
        document: {$ref: "#/components/schemas/DocumentID"}
        submitter: {type: string}
        time: {type: string, format: date-time}
        txId: {type: string}
        endorsers: {type: array, items: {type: string}}
        parties: {$ref: "#/components/schemas/Parties"}
        shareBody: {type: boolean}
        records: {type: integer}
        entities: {type: integer}
        format: {type: string}
        model: {type: string}
        offline: {type: boolean, description: "No ledger was asked, so erasures are not known."}
        erased: {$ref: "#/components/schemas/Ranges"}
        prover: {type: string}
        values: {$ref: "#/components/schemas/Values"}
    LogEntry:
      type: object
      required: [kind, txId, time, owner, actor]
      properties:
        kind: {$ref: "#/components/schemas/Kind"}
        block: {type: integer}
        txId: {type: string}
        time: {type: string, format: date-time, description: By the actor's clock. Blocks give the order.}
        owner: {type: string}
        document: {$ref: "#/components/schemas/DocumentID"}
        actor: {type: string}
        records: {type: integer}
        erased: {type: array, items: {type: integer}}
        entities: {type: integer}
        parties: {$ref: "#/components/schemas/Parties"}
        grant: {type: string}
        reader: {type: string}
        types: {$ref: "#/components/schemas/Types"}
        purpose: {type: string}
        expires: {type: string, format: date-time}
        policyVersion: {type: integer}
    Policy:
      type: object
      required: [owner, version, text]
      properties:
        owner: {type: string}
        version: {type: integer, description: 0 is the default policy.}
        text: {type: string}
        author: {type: string}
        txId: {type: string}
        time: {type: string, format: date-time}
    AnalyzeRequest:
      type: object
      required: [text, language]
      example: {text: Write to meiling.chen@haitong.example, language: en}
      properties:
        text: {oneOf: [{type: string}, &strings {type: array, items: {type: string}}]}
        language: {type: string, description: "en or zh. Either reads both, and mixed text."}
        entities: {<<: *strings, description: Asking for LOCATION includes addresses.}
        score_threshold: {type: number}
        allow_list: *strings
        allow_list_match: {type: string, enum: [exact, regex], default: exact}
        regex_flags: {type: integer, description: "Python's flags; by default IGNORECASE, MULTILINE and DOTALL."}
        context: *strings
        return_decision_process: {type: boolean}
        ad_hoc_recognizers:
          type: array
          items:
            type: object
            required: [supported_entity]
            properties:
              name: {type: string}
              supported_entity: {type: string}
              supported_language: {type: string}
              deny_list: *strings
              deny_list_score: {type: number, default: 1}
              context: *strings
              patterns:
                type: array
                items: {type: object, required: [regex, score], properties: {name: {type: string}, regex: {type: string}, score: {type: number}}}
    RecognizerResult:
      type: object
      required: [entity_type, start, end, score]
      properties:
        entity_type: {type: string}
        start: {type: integer}
        end: {type: integer}
        score: {type: number}
        analysis_explanation: {type: object, nullable: true}
    Operators:
      type: object
      description: The operator of each entity type, and of DEFAULT.
      additionalProperties:
        type: object
        required: [type]
        properties:
          type: {type: string, enum: [replace, redact, mask, hash, encrypt, keep, decrypt, deanonymize_keep]}
          new_value: {type: string}
          masking_char: {type: string}
          chars_to_mask: {type: integer}
          from_end: {type: boolean}
          hash_type: {type: string, enum: [sha256, sha512]}
          salt: {type: string, description: At least 16 bytes. Without it each hash has a random salt.}
          key: {type: string, description: "16, 24 or 32 bytes."}
    OperatorResult:
      type: object
      required: [entity_type, start, end]
      properties: {entity_type: {type: string}, start: {type: integer}, end: {type: integer}, text: {type: string}, operator: {type: string}, score: {type: number}}
    Rewrite:
      type: object
      required: [text, items]
      properties:
        text: {type: string}
        items: {type: array, description: From the last to the first., items: {$ref: "#/components/schemas/OperatorResult"}}
