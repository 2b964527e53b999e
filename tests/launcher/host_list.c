/* Host files, --host, and Slurm's task counts. */
#include "command/host_list.h"
#include "command/slurm.h"
#include "support.h"
#include "unit.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void expect_hosts(struct host_list *list, const char *expected)
{
    char text[256] = "";

    for (int i = 0; i < list->count; i++)
        sprintf(text + strlen(text), "%s*%d ", list->entries[i].name, list->entries[i].slots);
    ck_assert_str_eq(text, expected);
    host_list_free(list);
}

static const struct {
    const char *text, *hosts;
} accepted[] = {
    {"a", "a*1 "},
    {"a:2\nb slots=3\n", "a*2 b*3 "},
    {"a:2,b, c:4,", "a*2 b*1 c*4 "},
    {"\xEF\xBB\xBF# nodes\r\n\r\n  a \t# one\r\nb\rc", "a*1 b*1 c*1 "},
    {"a SLOTS = 2 max_slots=8\nb max-slots=3\nc cpu=4\nd 5\ne : 6", "a*2 b*3 c*4 d*5 e*6 "},
    {"node1.physics.example.org:2", "node1.physics.example.org*2 "},
    {"10.0.0.7:2,ada@b_1", "10.0.0.7*2 ada@b_1*1 "},
    {"::1\n[fd00::7]:2\nfe80::1%eth0 slots=3", "::1*1 fd00::7*2 fe80::1%eth0*3 "},
};

START_TEST(spellings_are_accepted)
{
    struct host_list list = {0};
    int line;

    ck_assert_pstr_eq(host_list_parse(&list, accepted[_i].text, strlen(accepted[_i].text), &line),
                      NULL);
    expect_hosts(&list, accepted[_i].hosts);
}
END_TEST

static const struct {
    const char *text;
    int line;
    const char *problem;
} refused[] = {
    {"", 0, "no host"},
    {"# none\n\n", 0, "no host"},
    {"a:abc", 1, "'abc'"},
    {"a\r\n\r\nb:0", 3, "'0'"},
    {"a:-1", 1, "'-1'"},
    {"a:", 1, "slots"},
    {"a:99999999999999999999", 1, "from 1 to"},
    {"a:2 slots=3", 1, "two counts"},
    {"a b", 1, "'b' is not understood"},
    {"a,2", 1, "'2' is not a host"},
    {"-oProxyCommand", 1, "not a host"},
    {"ada@-v", 1, "not a host"},
    {"a;b", 1, "not a host"},
    {"$(a)", 1, "not a host"},
    {"node[1-4]", 1, "not a host"},
    {"[::1", 1, "not a host"},
    {"[]:2", 1, "not a host"},
};

START_TEST(mistakes_are_named_with_their_line)
{
    struct host_list list = {0};
    int line;
    char *problem = host_list_parse(&list, refused[_i].text, strlen(refused[_i].text), &line);

    ck_assert_ptr_nonnull(problem);
    ck_assert_msg(strstr(problem, refused[_i].problem), "%s", problem);
    ck_assert_int_eq(line, refused[_i].line);
    free(problem);
    host_list_free(&list);
}
END_TEST

START_TEST(slurm_counts_are_expanded)
{
    static const char *const wrong[] = {"2", "2(x5)", "2(x4", "0(x4)", "2(x3),1,", "x", ""};
    struct host_list list = {0};
    int line;

    ck_assert_ptr_null(host_list_parse(&list, "a,b,c,d", 7, &line));
    for (size_t i = 0; i < LENGTH_OF(wrong); i++)
        ck_assert_msg(!slurm_parse_counts(&list, wrong[i]), "%s", wrong[i]);
    ck_assert(slurm_parse_counts(&list, "4,2(x2),1"));
    expect_hosts(&list, "a*4 b*2 c*2 d*1 ");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, spellings_are_accepted, 0, LENGTH_OF(accepted));
    tcase_add_loop_test(tests, mistakes_are_named_with_their_line, 0, LENGTH_OF(refused));
    tcase_add_test(tests, slurm_counts_are_expanded);
}
