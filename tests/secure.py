"""Loopback servers that speak TLS, with a certificate from a made-up firm's own authority."""

import socketserver
import ssl
import threading
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from tests.servers import Site

PEM = serialization.Encoding.PEM


class Firm:
    """`authority` is the file to trust, and `context` serves 127.0.0.1."""

    def __init__(self, folder):
        root_key, site_key = (ec.generate_private_key(ec.SECP256R1()) for _ in range(2))
        signs = x509.KeyUsage(False, False, False, False, False, True, True, False, False)
        root = _certificate("Firm", root_key, root_key, x509.BasicConstraints(True, None), signs)
        names = x509.SubjectAlternativeName([x509.IPAddress(ip_address("127.0.0.1"))])
        site = _certificate("Site", site_key, root_key, x509.BasicConstraints(False, None), names)
        self.authority = folder / "authority.pem"
        self.authority.write_bytes(root)
        private = site_key.private_bytes(PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
        (folder / "site.pem").write_bytes(site + private)
        self.context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self.context.load_cert_chain(folder / "site.pem")


def _certificate(name, key, signer, *extensions):
    now = datetime.now(UTC)
    builder = x509.CertificateBuilder(
        issuer_name=x509.Name.from_rfc4514_string("CN=Firm"),
        subject_name=x509.Name.from_rfc4514_string(f"CN={name}"),
        public_key=key.public_key(),
        serial_number=x509.random_serial_number(),
        not_valid_before=now - timedelta(days=1),
        not_valid_after=now + timedelta(days=1),
    )
    for extension in extensions:
        builder = builder.add_extension(extension, critical=True)
    builder = builder.add_extension(x509.SubjectKeyIdentifier.from_public_key(key.public_key()), False)
    builder = builder.add_extension(x509.AuthorityKeyIdentifier.from_issuer_public_key(signer.public_key()), False)
    return builder.sign(signer, hashes.SHA256()).public_bytes(PEM)


class SecureSite(Site):
    def __init__(self, firm):
        self._context = firm.context
        super().__init__()
        self.url = self.url.replace("http:", "https:")

    def get_request(self):
        connection, address = super().get_request()
        return self._context.wrap_socket(connection, server_side=True, do_handshake_on_connect=False), address


class MailServer(socketserver.ThreadingTCPServer):
    """Notes for each login whether it came encrypted. With no context, it offers no TLS."""

    daemon_threads = True

    def __init__(self, context=None):
        super().__init__(("127.0.0.1", 0), _Conversation)
        self.context, self.logins, self.mails = context, [], 0
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def handle_error(self, request, address):
        """A client that hangs up is part of several tests."""

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()


class _Conversation(socketserver.BaseRequestHandler):
    def handle(self):
        link = self.request
        lines = link.makefile("rb")
        link.sendall(b"220 ready\r\n")
        while verb := lines.readline()[:4].upper():
            if verb == b"EHLO":
                link.sendall(b"250-hello\r\n" + b"250-STARTTLS\r\n" * bool(self.server.context) + b"250 AUTH PLAIN\r\n")
            elif verb == b"STAR":
                link.sendall(b"220 go on\r\n")
                link = self.server.context.wrap_socket(link, server_side=True)
                lines = link.makefile("rb")
            elif verb == b"AUTH":
                self.server.logins.append("encrypted" if isinstance(link, ssl.SSLSocket) else "clear")
                link.sendall(b"235 welcome\r\n")
            elif verb == b"DATA":
                link.sendall(b"354 go on\r\n")
                while lines.readline() not in (b".\r\n", b""):
                    pass
                self.server.mails += 1
                link.sendall(b"250 taken\r\n")
            else:
                link.sendall(b"250 fine\r\n")
