"""Runs Home Assistant Core on loopback with its demo entities, some of them renamed and given rooms.

Arguments: a folder, its port, and an MQTT broker's port. It writes a token to FOLDER/token once ready.
It speaks TLS if the folder has a certificate and its key. `home.yaml` has its scenes and scripts.
FOLDER/sensors may give a number of further sensors.
"""

import asyncio
import logging
import sys
from datetime import timedelta
from pathlib import Path

from homeassistant import auth, bootstrap, config_entries, core, core_config, loader
from homeassistant.helpers import area_registry, entity_registry
from homeassistant.setup import async_setup_component
from homeassistant.util.yaml import load_yaml_dict

ENTITIES = {
    "light.ceiling_lights": ("Ceiling Lights", "Office"),
    "light.office_rgbw_lights": ("Standing Light", "Office"),
    "light.kitchen_lights": ("Kitchen Lights", "Kitchen"),
    "light.bed_light": ("Bed Light", "Bedroom"),
    "climate.ecobee": ("EcoBee", "Hall"),
    "climate.hvac": ("Radiator", "Office"),
    "sensor.outside_humidity": ("Outdoor Humidity", None),
}


async def main(folder, port, broker):
    Path(folder, "configuration.yaml").touch()
    hass = core.HomeAssistant(folder)
    hass.config.skip_pip = True
    loader.async_setup(hass)
    config = {
        "homeassistant": {},
        "http": {"server_host": "127.0.0.1", "server_port": int(port)},
        "websocket_api": {},
        "config": {},
        "search": {},
        **load_yaml_dict(Path(__file__).with_name("home.yaml")),
        "demo": {},
    }
    if Path(folder, "key").exists():
        config["http"] |= {"ssl_certificate": f"{folder}/certificate", "ssl_key": f"{folder}/key"}
    hass.config_entries = config_entries.ConfigEntries(hass, config)
    await bootstrap.async_load_base_functionality(hass)
    hass.auth = await auth.auth_manager_from_config(hass, [], [])
    # The demo's players have no entries in the registry.
    await core_config.async_process_ha_core_config(
        hass, {"customize": {"media_player.walkman": {"friendly_name": "TV"}}}
    )
    for name in config:
        assert await async_setup_component(hass, name, config), name
    await hass.async_start()
    await hass.async_block_till_done()

    form = await hass.config_entries.flow.async_init("mqtt", context={"source": "user"})
    given = {"broker": "127.0.0.1", "port": int(broker)}
    await hass.config_entries.flow.async_configure(form["flow_id"], given)

    areas, entities = area_registry.async_get(hass), entity_registry.async_get(hass)
    for entity, (name, room) in ENTITIES.items():
        area = room and areas.async_get_or_create(room).id
        entities.async_update_entity(entity, name=name, area_id=area)
    entities.async_update_entity("light.office_rgbw_lights", aliases={"Reading Lamp"})
    entities.async_update_entity("cover.hall_window", area_id=areas.async_get_or_create("Hall").id)
    entities.async_update_entity("cover.garage_door", area_id=areas.async_get_or_create("Yard").id)
    opener = entities.async_get("cover.garage_door").device_id
    entities.async_update_entity("switch.channel_two", device_id=opener)
    if (sensors := Path(folder, "sensors")).exists():
        for number in range(int(sensors.read_text())):
            name, area = f"Meter {number} Power", areas.async_get_or_create(f"Zone {number // 25}").id
            entity = entities.async_get_or_create("sensor", "meters", name, suggested_object_id=name).entity_id
            entities.async_update_entity(entity, name=name, area_id=area)
            hass.states.async_set(entity, "40", {"friendly_name": name, "unit_of_measurement": "W"})
    await hass.async_block_till_done()

    await hass.auth.async_create_user("Owner", group_ids=["system-admin"])
    user = await hass.auth.async_create_user("Jarvis", group_ids=["system-users"])
    refresh = await hass.auth.async_create_refresh_token(
        user,
        client_name="Jarvis",
        token_type="long_lived_access_token",
        access_token_expiration=timedelta(days=1),
    )
    Path(folder, "token").write_text(hass.auth.async_create_access_token(refresh))
    await asyncio.Event().wait()


logging.basicConfig(level=logging.WARNING)
asyncio.run(main(*sys.argv[1:]))
