# What home_assistant.py adds to the demo's entities.
scene:
  - {name: Mood Lighting, entities: {light.bed_light: {state: "on", brightness: 20}}}
  - {name: Welcome, entities: {lock.front_door: unlocked}}
  - {name: Delivery, entities: {switch.side_gate: "on"}}

input_boolean:
  guest_mode: {name: Guest Mode}
  sesame: {name: Sesame}

counter:
  ticks: {}

automation:
  - id: guests
    triggers: {trigger: state, entity_id: input_boolean.guest_mode}
    actions: {action: light.turn_on, entity_id: light.bed_light}
  - id: sesame
    triggers: {trigger: state, entity_id: input_boolean.sesame}
    actions: {action: lock.unlock, entity_id: lock.front_door}

template:
  - switch:
      - {name: Side Gate, turn_on: [], turn_off: []}
      - {name: Haustür, turn_on: [], turn_off: []}
      - {name: Garage Door Light, turn_on: [], turn_off: []}
      - {name: Channel Two, unique_id: channel_two, turn_on: [], turn_off: []}

script:
  party_time:
    alias: Party Time
    sequence: {action: switch.turn_on, target: {entity_id: switch.ac}}
  bedtime:
    alias: Bedtime
    sequence:
      - {action: light.turn_off, target: {entity_id: "{{ 'light.bed_light' }}"}}
      - {action: cover.open_cover, target: {area_id: hall}}
      - {action: cover.close_cover, target: {entity_id: all}}
      - {action: script.party_time}
      - {delay: 0}
      - if: {condition: state, entity_id: lock.front_door, state: unlocked}
        then: {action: lock.lock, target: {entity_id: lock.front_door}}
  arrival:
    alias: Arrival
    sequence:
      repeat:
        count: 1
        sequence: {service: lock.unlock, data: {entity_id: "lock.kitchen_door, lock.front_door"}}
  homecoming:
    alias: Homecoming
    sequence:
      - {action: script.turn_on, entity_id: script.homecoming}
      - choose: []
        default: {action: script.arrival}
  airing:
    alias: Airing
    sequence: {action: cover.open_cover, target: {area_id: yard}}
  lottery:
    alias: Lottery
    sequence: {action: cover.toggle, target: {entity_id: "{{ chosen }}"}}
  postman:
    alias: Postman
    sequence: {parallel: [{scene: scene.delivery}]}
  webhook:
    alias: Webhook
    sequence: {action: rest_command.anything}
  commotion:
    alias: Commotion
    sequence:
      - {action: input_boolean.turn_off, entity_id: input_boolean.guest_mode}
      - repeat: {count: 1000, sequence: {action: counter.increment, entity_id: counter.ticks}}
