// The system's headers come last, so that their macros cannot touch the names above.
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

namespace { namespace bot {
i64 now_ns() {
    timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000LL + now.tv_nsec;
}
i64 receive(u8* data, i64 most) {
    i64 size = ::read(0, data, most);
    if (size <= 0) ::exit(0);
    return size;
}
void transmit(const u8* data, i64 size) { ::fwrite(data, 1, size, stdout), ::fflush(stdout); }
void fail(const char* message) { ::fprintf(stderr, "%s\n", message), ::exit(1); }
} }
