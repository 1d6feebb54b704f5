#include "build/trace.h"

#include "base/system.h"

#include <cjson/cJSON.h>

efc_trace efc_trace_begin(bool enabled)
{
    return (efc_trace){enabled ? cJSON_CreateArray() : NULL, efc_now_us()};
}

void efc_trace_span(efc_trace *trace, unsigned lane, const char *name, const char *subject, uint64_t start_us,
                    uint64_t end_us)
{
    if (!trace->events)
        return;
    cJSON *event = cJSON_CreateObject();
    cJSON_AddStringToObject(event, "name", name);
    cJSON_AddStringToObject(event, "ph", "X");
    cJSON_AddNumberToObject(event, "pid", 1);
    cJSON_AddNumberToObject(event, "tid", lane);
    cJSON_AddNumberToObject(event, "ts", (double)(start_us - trace->origin));
    cJSON_AddNumberToObject(event, "dur", (double)(end_us - start_us));
    if (subject)
        cJSON_AddStringToObject(cJSON_AddObjectToObject(event, "args"), "of", subject);
    cJSON_AddItemToArray(trace->events, event);
}

void efc_trace_end(efc_trace *trace, efc_buf *out)
{
    char *text = trace->events ? cJSON_PrintUnformatted(trace->events) : NULL;
    if (text)
        efc_buf_printf(out, "{\"traceEvents\":%s}\n", text);
    cJSON_free(text);
    cJSON_Delete(trace->events);
    trace->events = NULL;
}
