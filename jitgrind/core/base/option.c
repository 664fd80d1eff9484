#include "base/option.h"

#include "base/text.h"

int jg_option_choice(const char *choices, const char *value)
{
    for (int position = 0;; position++) {
        const char *rest = jg_text_after(choices, value);
        if (rest && (*rest == '|' || !*rest) && !jg_text_matches("*|*", value))
            return position;
        while (*choices && *choices != '|')
            choices++;
        if (!*choices++)
            return -1;
    }
}

const char *jg_option_parse_flag(void *field, const char *value)
{
    int choice = jg_option_choice("no|yes", value);
    if (choice < 0)
        return "expected yes or no";
    *(bool *)field = choice;
    return NULL;
}

const char *jg_option_parse_text(void *field, const char *value)
{
    if (!*value)
        return "expected a value";
    *(const char **)field = value;
    return NULL;
}

const char *jg_option_parse_number(void *field, const char *value)
{
    return jg_text_read_decimal(&value, field) && !*value ? NULL : "expected a whole number";
}

bool jg_option_apply(const struct jg_option *table, void *settings, const char *argument,
                     const char **problem)
{
    for (const struct jg_option *option = table; option->name; option++) {
        const char *rest = jg_text_after(argument, option->name);
        if (!rest || (*rest && *rest != '='))
            continue;
        *problem = option->parse((char *)settings + option->field_offset, *rest ? rest + 1 : rest);
        return true;
    }
    return false;
}
