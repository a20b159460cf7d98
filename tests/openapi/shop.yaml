openapi: 3.0.3
info: {title: Shop, version: "1"}
servers:
  - url: https://{host}/{version}/
    variables: {version: {default: v1}}
paths:
  /orders:
    get:
      responses:
        200:
          content:
            application/json:
              schema: {type: array, items: {$ref: "#/components/schemas/Order"}}
    post:
      requestBody: {$ref: "#/components/requestBodies/NewOrder"}
      responses:
        204: {description: Placed}
  /orders/{orderId}:
    get:
      responses:
        404:
          content:
            application/json: {schema: {type: object}}
        200:
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Order"}
              examples:
                small: {value: {id: 1, country: NO}}
                large: {value: {id: 2, country: SE, due: 2024-03-05}}
                stale: {value: {number: 3}}
components:
  requestBodies:
    NewOrder:
      content:
        application/json:
          schema:
            required: [coupon]
            properties:
              coupon: {type: string, example: SPRING}
              day: {type: string, format: date}
  schemas:
    Stored:
      required: [id]
      properties:
        id: &count {type: integer, format: int32}
    Order:
      allOf:
        - $ref: "#/components/schemas/Stored"
        - required: [country, note]
          properties:
            country: {type: string, enum: [NO, SE]}
            note: {type: string, nullable: true}
            placedAt: {type: string, format: date-time}
            due: {type: string, format: date}
            trace: {type: string, format: uuid}
            stock: {type: object, additionalProperties: {<<: *count, minimum: 0}}
            payment: {$ref: "#/components/schemas/Payment"}
            parent: {allOf: [{$ref: "#/components/schemas/Order"}], nullable: true}
    Payment:
      oneOf: [{$ref: "#/components/schemas/Card"}, {$ref: "#/components/schemas/Voucher"}]
      discriminator:
        propertyName: kind
        mapping: {card: "#/components/schemas/Card"}
    Card:
      properties: {kind: {type: string}, code: {type: integer}}
    Voucher:
      properties: {kind: {type: string}, code: {type: string}}
    Unused:
      properties: {far: {$ref: "elsewhere.yaml#/Far"}}
