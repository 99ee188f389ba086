"""A USB device under umockdev, which logs its control transfers and answers as it is told.

It prints the folder for UMOCKDEV_DIR, then takes orders on standard input and prints "ok" after each:

    plug PRODUCT | unplug | reply REQUEST = REPLY, REPLY...

A request is "TYPE REQUEST VALUE INDEX" in hexadecimal. A reply is bytes in hexadecimal, "stall" or
"fault". The last reply is repeated. With no reply, a write succeeds and a read stalls.
"""

import errno
import os
import struct
import sys
import time

import gi

gi.require_version("UMockdev", "1.0")
from gi.repository import UMockdev

# From linux/usbdevice_fs.h, on a 64-bit machine.
SUBMIT, REAP = 0x8038550A, 0x4008550D
URB_BYTES, STATUS_AT, BUFFER_AT, LENGTH_AT, MOVED_AT = 56, 4, 16, 24, 28
SETUP = struct.Struct("<BBHHH")
FAILURES = {"stall": -errno.EPIPE, "fault": -errno.EPROTO}

replies, finished = {}, {}


def transfer(urb):
    (size,) = struct.unpack_from("i", bytes(urb.retrieve()), LENGTH_AT)
    buffer = urb.resolve(BUFFER_AT, size)
    sent = bytes(buffer.retrieve())
    kind, number, value, index, length = SETUP.unpack_from(sent)
    request, reads = f"{kind:02x} {number:02x} {value:04x} {index:04x}", kind & 0x80
    with open(sys.argv[1], "a") as log:
        log.write(f"{request} {f'<{length}' if reads else sent[SETUP.size :].hex(' ', -4)}\n")
    queue = replies.get(request, ["stall" if reads else ""])
    reply = queue.pop(0) if len(queue) > 1 else queue[0]
    data = b"" if reply in FAILURES else bytes.fromhex(reply)[:length]
    if data:
        buffer.update(SETUP.size, data)
    urb.update(STATUS_AT, struct.pack("i", FAILURES.get(reply, 0)))
    urb.update(MOVED_AT, struct.pack("i", len(data) if reads else length))


def ioctl(_, client):
    error = 0
    if client.get_request() == SUBMIT:
        urb = client.get_arg().resolve(0, URB_BYTES)
        transfer(urb)
        finished[client] = urb
    elif client.get_request() != REAP:
        error = errno.ENOTTY
    elif client in finished:
        client.get_arg().resolve(0, 8).set_ptr(0, finished.pop(client))
    else:
        error = errno.EAGAIN
    client.complete(-1 if error else 0, error)
    return True


def record(product, address):
    descriptors = (
        struct.pack("<BBHBBBBHHHBBBB", 18, 1, 0x200, 0, 0, 0, 64, 0x2886, int(product, 16), 1, 0, 0, 0, 1)
        + struct.pack("<BBHBBBBB", 9, 2, 18, 1, 1, 0, 0x80, 50)
        + bytes([9, 4, 0, 0, 0, 0xFF, 0xFF, 0xFF, 0])
    ).hex().upper()
    return f"""P: /devices/usb1/1-{address}
N: bus/usb/001/{address:03}={descriptors}
E: DEVNAME=/dev/bus/usb/001/{address:03}
E: DEVTYPE=usb_device
E: SUBSYSTEM=usb
A: busnum=1\\n
A: devnum={address}\\n
A: speed=12\\n
A: idVendor=2886\\n
A: idProduct={product}\\n
A: bConfigurationValue=1\\n
H: descriptors={descriptors}
"""


testbed, handler, address = UMockdev.Testbed.new(), UMockdev.IoctlBase(), 1
handler.connect("handle-ioctl", ioctl)
os.makedirs(f"{testbed.get_root_dir()}/dev", exist_ok=True)
# Its handler of other nodes leaks a slot at each failed open, and ALSA's search for cards has many.
other_nodes = f"{testbed.get_root_dir()}/ioctl/_default"
while not os.path.exists(other_nodes):
    time.sleep(0.01)
os.unlink(other_nodes)
print(testbed.get_root_dir(), flush=True)
for line in sys.stdin:
    order, _, rest = line.strip().partition(" ")
    if order == "plug":
        address += 1
        node = f"/dev/bus/usb/001/{address:03}"
        testbed.attach_ioctl(node, handler)
        testbed.add_from_string(record(rest, address))
        # As udev does, once the device is whole.
        os.chmod(testbed.get_root_dir() + node, 0o660)
    elif order == "unplug":
        testbed.remove_device(f"/sys/devices/usb1/1-{address}")
        os.unlink(testbed.get_root_dir() + node)
    else:
        request, _, answers = rest.partition("=")
        replies[request.strip()] = [answer.strip() for answer in answers.split(",")]
    print("ok", flush=True)
