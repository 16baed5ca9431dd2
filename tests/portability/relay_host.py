"""Plays the Linux host for relay_ssh_windows.cpp: runs each command that comes with the secret. Prints its port."""

import os
import socketserver
import subprocess


class Session(socketserver.StreamRequestHandler):
    # All that follows the two lines is for the command.
    rbufsize = 0

    def handle(self) -> None:
        if self.rfile.readline().strip() == os.environb[b"RELAY_SECRET"]:
            command = self.rfile.readline().decode()
            stream = self.connection.fileno()
            subprocess.run(["sh", "-c", command], stdin=stream, stdout=stream, check=False)


with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Session) as server:
    print(server.server_address[1], flush=True)
    server.serve_forever()
