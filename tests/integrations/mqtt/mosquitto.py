import getpass
import json
import os
import shutil
import socket
import subprocess
from contextlib import suppress

import trustme
from paho.mqtt.client import Client
from paho.mqtt.enums import CallbackAPIVersion

from tests.running import free_port, wait_for

BROKER_PASSWORD = "schöne Mücke 42"
MOSQUITTO = shutil.which("mosquitto", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
PERMISSIONS = """
user door
topic readwrite #
user blind
topic write #
user narrow
topic readwrite facesite/#
user mute
topic read #
"""


class Mosquitto:
    """A real broker on loopback that wants a password, with one plain port and one for TLS."""

    def __init__(self, folder):
        self.folder, self.port, self.tls_port, self.authority = folder, free_port(), free_port(), trustme.CA()
        folder.mkdir()
        self.authority.issue_cert("localhost").private_key_and_cert_chain_pem.write_to_path(
            folder / "own.pem"
        )
        (folder / "acl").write_text(PERMISSIONS)
        users = ("door", "blind", "narrow", "mute")
        (folder / "users").write_text("".join(f"{user}:{BROKER_PASSWORD}\n" for user in users), "utf-8")
        subprocess.run(["mosquitto_passwd", "-U", folder / "users"], check=True, capture_output=True)
        (folder / "conf").write_text(
            f"user {getpass.getuser()}\npassword_file {folder}/users\nacl_file {folder}/acl\n"
            f"persistence true\npersistence_location {folder}/\nmax_queued_messages 0\n"
            "set_tcp_nodelay true\n"
            f"listener {self.port} 127.0.0.1\nlistener {self.tls_port} 127.0.0.1\n"
            f"certfile {folder}/own.pem\nkeyfile {folder}/own.pem\n"
        )
        self.start()
        self.events()  # from now on the broker keeps them for us

    def start(self):
        self.process = subprocess.Popen([MOSQUITTO, "-c", self.folder / "conf"], stderr=subprocess.DEVNULL)
        wait_for(self._listens, what="Mosquitto")

    def close(self):
        self.process.terminate()
        self.process.wait()

    def _listens(self):
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.tls_port)):
            return True

    @property
    def settings(self):
        login = {"username": "door", "password": BROKER_PASSWORD}
        prefixes = {"prefix": "facesite", "discovery_prefix": "homeassistant"}
        return {"host": "127.0.0.1", "port": self.port, "tls": False, **login, **prefixes}

    @property
    def tls_settings(self):
        authority = self.authority.cert_pem.bytes().decode()
        return self.settings | {
            "host": "localhost",
            "port": self.tls_port,
            "tls": True,
            "authority": authority,
        }

    def retained(self):
        return {one.topic: json.loads(one.payload) for one in self._read("#") if one.retain}

    def events(self):
        """Those since the last call."""
        return [json.loads(one.payload) for one in self._read("facesite/event/#", session="events")]

    def _read(self, topics, session=""):
        client, heard = Client(CallbackAPIVersion.VERSION2, session, clean_session=not session), []
        client.username_pw_set("door", BROKER_PASSWORD)
        client.on_message = lambda client, userdata, message: heard.append(message)
        client.connect("127.0.0.1", self.port)
        client.socket().setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        client.subscribe([(topics, 1), ("end", 1)])
        client.publish("end", qos=1)
        while not (heard and heard[-1].topic == "end"):
            assert not client.loop()
        client.on_unsubscribe = lambda *answer: client.disconnect()  # by then it has our acknowledgements
        client.unsubscribe("end")
        client.loop_forever()
        return heard[:-1]
