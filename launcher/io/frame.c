/* Messages to bytes and back. Nothing from the wire is believed before it is checked. */
#include "io/frame.h"

#include <string.h>

struct frame_header {
    uint32_t kind;
    int32_t rank;
    int64_t value;
    uint64_t length;
};

void frame_append(struct bytes *bytes, const struct message *message)
{
    struct frame_header header = {message->kind, message->rank, message->value, message->length};

    bytes_append(bytes, &header, sizeof header);
    bytes_append(bytes, message->data, message->length);
    bytes_append(bytes, "\n", 1);
}

enum frame_result frame_take(struct bytes *bytes, struct message *message)
{
    struct frame_header header;

    if (bytes->length < sizeof header)
        return FRAME_INCOMPLETE;
    memcpy(&header, bytes->front, sizeof header);
    if (header.kind >= MESSAGE_KIND_COUNT || header.length > MAX_FRAME_DATA)
        return FRAME_INVALID;
    if (bytes->length <= sizeof header + header.length)
        return FRAME_INCOMPLETE;

    char *data = bytes->front + sizeof header;
    if (data[header.length] != '\n')
        return FRAME_INVALID;
    data[header.length] = '\0';
    *message = (struct message){header.kind, header.rank, header.value, data, header.length};
    bytes_drop(bytes, sizeof header + header.length + 1);
    return FRAME_TAKEN;
}
