// Parses XML into a node tree with Expat, which never opens external files itself.
#include "assets/tiled/tree.h"

#include <expat.h>
#include <string.h>

static constexpr int ATTRIBUTE_BYTES = 160;

typedef struct tree_builder {
    thl_loader *loader;
    XML_Parser parser;
    const char *path;
    size_t file_size;
    uint32_t depth;
    thl_child_list_tail tails[THL_MAX_TILED_DEPTH + 1];
    thl_node *leaf; ///< The open element, until it gets a child element. Only leaves retain text.

    char *text; ///< The text accumulated for `leaf`.
    size_t text_length, text_capacity;
} tree_builder;

static thl_file_location get_current_location(const tree_builder *builder) {
    return (thl_file_location){builder->path, (uint32_t)XML_GetCurrentLineNumber(builder->parser)};
}

/// Returns false, and stops the parser, if the load has failed. Expat may still call a few handlers
/// after that.
static bool stop_parser_on_error(const tree_builder *builder) {
    if (!thl_loader_is_ok(builder->loader)) {
        (void)XML_StopParser(builder->parser, XML_FALSE);
    }
    return thl_loader_is_ok(builder->loader);
}

static thl_node *add_node(tree_builder *builder, thl_child_list_tail *tail, const char *name,
                          thl_file_location location) {
    return thl_node_add(builder->loader, tail, thl_loader_copy_scratch_text(builder->loader, name),
                        location);
}

static void XMLCALL open_element(void *user, const char *name, const char **attributes) {
    tree_builder *builder = user;
    const thl_file_location location = get_current_location(builder);
    thl_check_depth(builder->loader, builder->depth + 1, location);
    builder->leaf = add_node(builder, &builder->tails[builder->depth], name, location);
    builder->text_length = 0;
    if (!stop_parser_on_error(builder)) {
        return;
    }
    thl_child_list_tail *tail = &builder->tails[++builder->depth];
    tail->link = &builder->leaf->first_child;
    for (thl_node *node = nullptr;
         *attributes && (node = add_node(builder, tail, attributes[0], location));
         attributes += 2) {
        node->text = thl_loader_copy_scratch_text(builder->loader, attributes[1]);
    }
}

static void XMLCALL add_text(void *user, const char *fragment, int fragment_length) {
    tree_builder *builder = user;
    const size_t length = builder->text_length + (size_t)fragment_length;
    if (builder->leaf && length >= builder->text_capacity) {
        // The first buffer fits all text in the file, unless conversion to UTF-8 expands it.
        builder->text_capacity = builder->file_size + length + 1;
        char *grown_text = thl_loader_allocate_scratch(builder->loader, builder->text_capacity, 1);
        if (grown_text && builder->text) {
            memcpy(grown_text, builder->text, builder->text_length);
        }
        builder->text = grown_text;
    }
    if (stop_parser_on_error(builder) && builder->leaf && builder->text) {
        memcpy(builder->text + builder->text_length, fragment, (size_t)fragment_length);
        builder->text_length = length;
    }
}

static void XMLCALL close_element(void *user, const char *name) {
    (void)name;
    tree_builder *builder = user;
    if (!stop_parser_on_error(builder)) {
        return;
    }
    if (builder->leaf && builder->text_length) {
        builder->leaf->text = builder->text;
        builder->text[builder->text_length] = 0;
        builder->text += builder->text_length + 1;
        builder->text_capacity -= builder->text_length + 1;
    }
    builder->leaf = nullptr;
    builder->depth--;
}

/// Ignores the external DTD that old maps reference, and rejects an internal subset, which could
/// declare entities.
static void XMLCALL check_doctype(void *user, const char *name, const char *system_id,
                                  const char *public_id, int has_declarations) {
    (void)name, (void)system_id, (void)public_id;
    tree_builder *builder = user;
    if (has_declarations) {
        thl_loader_fail(builder->loader, THL_ERROR_FILE, get_current_location(builder),
                        "a DOCTYPE may not declare entities or anything else");
    }
    stop_parser_on_error(builder);
}

static void XMLCALL reject_entity(void *user, const char *name, int is_parameter) {
    (void)is_parameter;
    tree_builder *builder = user;
    thl_loader_fail(builder->loader, THL_ERROR_FILE, get_current_location(builder),
                    "the entity \"%.24s\" is not declared", name);
    stop_parser_on_error(builder);
}

/// Returns an upper bound on Expat's allocations. It copies the file, and stores all attributes of
/// a tag before a handler can reject them.
static uint64_t estimate_expat_bytes(const char *bytes, size_t size) {
    const char *const end = bytes + size;
    uint64_t max_attribute_count = 0;
    for (const char *cursor = bytes; (cursor = memchr(cursor, '<', (size_t)(end - cursor)));) {
        cursor++;
        const char *next = memchr(cursor, '<', (size_t)(end - cursor));
        next = next ? next : end;
        uint64_t attribute_count = 0;
        for (; (cursor = memchr(cursor, '=', (size_t)(next - cursor))); cursor++) {
            attribute_count++;
        }
        max_attribute_count =
            attribute_count > max_attribute_count ? attribute_count : max_attribute_count;
        cursor = next;
    }
    return size + max_attribute_count * ATTRIBUTE_BYTES;
}

thl_node *thl_parse_xml(thl_loader *loader, const char *path, const char *bytes, size_t size) {
    XML_Parser parser = thl_loader_consume_budget(loader, estimate_expat_bytes(bytes, size))
                            ? XML_ParserCreate(nullptr)
                            : nullptr;
    if (!parser) {
        thl_loader_fail_out_of_memory(loader);
        return nullptr;
    }
    thl_node *root = nullptr;
    tree_builder builder = {loader, parser, path, size, .tails = {{&root}}};
    XML_SetUserData(parser, &builder);
    XML_SetElementHandler(parser, open_element, close_element);
    XML_SetCharacterDataHandler(parser, add_text);
    XML_SetStartDoctypeDeclHandler(parser, check_doctype);
    XML_SetSkippedEntityHandler(parser, reject_entity);
    if (XML_Parse(parser, bytes, (int)size, XML_TRUE) != XML_STATUS_OK) {
        const enum XML_Error code = XML_GetErrorCode(parser);
        thl_loader_fail(loader, code == XML_ERROR_NO_MEMORY ? THL_ERROR_MEMORY : THL_ERROR_FILE,
                        get_current_location(&builder), "not readable as XML (%s)",
                        XML_ErrorString(code));
    }
    XML_ParserFree(parser);
    return thl_loader_is_ok(loader) ? root : nullptr;
}
