/* The shim as a Node addon; see ParserBinary in src/syntax/parser.ts. */
#include <node_api.h>
#include <string.h>

#include "shim.h"

static napi_value describe(napi_env env, napi_callback_info info) {
  napi_value text;
  napi_create_string_utf8(env, shim_describe(), NAPI_AUTO_LENGTH, &text);
  return text;
}

static napi_value parse(napi_env env, napi_callback_info info) {
  size_t count = 1, length;
  napi_value bytes, buffer, array;
  void *input, *output;
  napi_get_cb_info(env, info, &count, &bytes, NULL, NULL);
  if (napi_get_typedarray_info(env, bytes, NULL, &length, &input, NULL, NULL) != napi_ok) {
    napi_throw_type_error(env, NULL, "parse takes a Uint8Array");
    return NULL;
  }
  const int32_t *nodes = shim_parse(input, length);
  size_t size = shim_length() * sizeof *nodes;
  if (napi_create_arraybuffer(env, size, &output, &buffer) != napi_ok) return NULL;
  memcpy(output, nodes, size);
  napi_create_typedarray(env, napi_int32_array, shim_length(), buffer, 0, &array);
  return array;
}

NAPI_MODULE_INIT() {
  napi_property_descriptor functions[] = {{.utf8name = "describe", .method = describe},
                                          {.utf8name = "parse", .method = parse}};
  napi_define_properties(env, exports, 2, functions);
  return exports;
}
