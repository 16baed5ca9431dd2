// Stands in for ssh under Wine, whose pipes do not reach Linux programs. It hands its last argument, and then its
// standard input and output, to relay_host.py.
#include <fcntl.h>
#include <io.h>
#include <winsock2.h>

#include <array>
#include <cstdlib>
#include <string>
#include <thread>

namespace {

using Block = std::array<char, 16384>;

void sendInput(SOCKET host) {
    Block block{};
    int size = 0;
    while ((size = ::_read(0, block.data(), block.size())) > 0) {
        ::send(host, block.data(), size, 0);
    }
    ::shutdown(host, SD_SEND);
}

void receiveOutput(SOCKET host) {
    Block block{};
    int size = 0;
    while ((size = ::recv(host, block.data(), block.size(), 0)) > 0) {
        ::_write(1, block.data(), static_cast<unsigned>(size));
    }
}

} // namespace

int main(int argc, char** argv) {
    const char* port = std::getenv("RELAY_PORT");
    const char* secret = std::getenv("RELAY_SECRET");
    WSADATA sockets{};
    if (port == nullptr || secret == nullptr || ::WSAStartup(MAKEWORD(2, 2), &sockets) != 0) {
        return EXIT_FAILURE;
    }
    sockaddr_in address{};
    address.sin_family = AF_INET;
    address.sin_port = ::htons(static_cast<u_short>(std::strtoul(port, nullptr, 10)));
    address.sin_addr.s_addr = ::htonl(INADDR_LOOPBACK);
    const SOCKET host = ::socket(AF_INET, SOCK_STREAM, 0);
    if (::connect(host, reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
        return EXIT_FAILURE;
    }
    const std::string request = std::string(secret) + "\n" + argv[argc - 1] + "\n";
    ::send(host, request.data(), static_cast<int>(request.size()), 0);
    ::_setmode(0, _O_BINARY);
    ::_setmode(1, _O_BINARY);
    std::thread(sendInput, host).detach();
    receiveOutput(host);
    std::_Exit(EXIT_SUCCESS);
}
