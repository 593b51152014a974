// A contender in a program of its own, which takes its turns through a socket. Two versions of the
// C++ headers cannot be in one program.
#pragma once

#include "contest.hpp"
#include <memory>
#include <sched.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

// The other program's side: each turn's count comes in, and its digest goes back.
inline void take_turns(const Turn &turn) {
    uint64_t count;
    while (read(STDIN_FILENO, &count, sizeof count) == sizeof count) {
        const uint64_t digest = turn(count);
        if (write(STDIN_FILENO, &digest, sizeof digest) != sizeof digest) return;
    }
}

// Runs `PROGRAM --serve MODEL SIZE` for as long as this lives.
class OtherProgram {
    int socket;
    pid_t child;

public:
    OtherProgram(const char *program, const std::string &model, size_t size) {
        // One CPU for both, since another may be faster or busier.
        cpu_set_t cpus;
        CPU_ZERO(&cpus);
        CPU_SET(sched_getcpu(), &cpus);
        sched_setaffinity(0, sizeof cpus, &cpus);

        int ends[2];
        if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
            throw std::runtime_error("cannot make a socket");
        child = fork();
        if (child < 0) throw std::runtime_error("cannot start another program");
        if (child == 0) {
            dup2(ends[1], STDIN_FILENO);
            execl(program, program, "--serve", model.c_str(), std::to_string(size).c_str(),
                  nullptr);
            _exit(1);
        }
        close(ends[1]);
        socket = ends[0];
    }
    OtherProgram(const OtherProgram &) = delete;
    ~OtherProgram() {
        close(socket);
        waitpid(child, nullptr, 0);
    }

    uint64_t turn(uint64_t count) {
        uint64_t digest;
        if (send(socket, &count, sizeof count, MSG_NOSIGNAL) != sizeof count ||
            read(socket, &digest, sizeof digest) != sizeof digest)
            throw std::runtime_error("the other program has ended");
        return digest;
    }
};

inline Turn in_other_program(const char *program, const std::string &model, size_t size) {
    return [other = std::make_shared<OtherProgram>(program, model, size)](uint64_t count) {
        return other->turn(count);
    };
}
