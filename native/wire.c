#include "wire.h"
#include <math.h>

enum { INSTRUCTION_SIZE = 9 };

/* Numbers stay unboxed on the stack, since most go straight into a numeric column. */
typedef struct {
    DxWord word;
    char type;
} Operand;

typedef struct {
    DxStore *store;
    DX_VECTOR(Operand) stack;
    DxWords words;
    DX_VECTOR(int32_t) feature_names;
    DX_VECTOR(double) feature_values;
    double weight;
    bool weight_is_log;
} Machine;

/* Moves the top of the stack into `words`, as columns of these types or, for NULL, as terms. */
static DxWord *take(Machine *machine, size_t count, const char *types) {
    DxTerms *terms = &machine->store->terms;
    DX_RESERVE(terms->arena, machine->words, count + 1);
    machine->words.count = count;
    machine->stack.count -= count;
    for (size_t i = 0; i < count; i++) {
        Operand operand = machine->stack.at[machine->stack.count + i];
        char type = types ? types[i] : 't';
        machine->words.at[i] = operand.word;
        if (operand.type != type && !dx_unbox(terms, dx_box(terms, operand.word, operand.type),
                                              type, &machine->words.at[i]))
            dx_fail(terms->arena, "column %zu of a fact has the wrong type", i + 1);
    }
    return machine->words.at;
}

static void add_fact(Machine *machine, int32_t source) {
    const DxSource *target = &machine->store->sources[source];
    DxFeatures features = {(uint32_t)machine->feature_names.count, machine->feature_names.at,
                           machine->feature_values.at};
    const DxWord *args = take(machine, (size_t)target->arity, target->types);
    DxFact *fact = dx_add_fact_with(machine->store, source, args,
                                    (DxFactParts){features, &machine->weight, NULL});
    fact->is_log = machine->weight_is_log;
    machine->weight_is_log = false;
    machine->feature_names.count = machine->feature_values.count = 0;
    machine->weight = NAN;
}

DxWords dx_read_facts(DxStore *store, DxBytes wire) {
    Machine machine = {.store = store, .weight = NAN};
    DxArena *arena = &store->arena;
    DxTerms *terms = &store->terms;
    for (const char *at = wire.data; at < wire.data + wire.size;) {
        char tag = *at;
        DxWord n;
        memcpy(&n, at + 1, 8);
        at += INSTRUCTION_SIZE;
        Operand result = {n, 't'};
        switch (tag) {
        case 'i':
            result.type = 'i';
            break;
        case 'f':
            result = (Operand){dx_from_double(dx_as_double(n)), 'f'};
            break;
        case 's':
            result = (Operand){dx_symbol(terms, (DxBytes){at, (size_t)n}), 's'};
            at += n;
            break;
        case 'c':
            result.word = dx_compound(terms, take(&machine, (size_t)n + 1, NULL), (int)n);
            break;
        case 'e':
            result.word = dx_list(terms, take(&machine, (size_t)n, NULL), (size_t)n, DX_NIL);
            break;
        case 'W':
        case 'w':
            machine.weight_is_log = tag == 'W';
            machine.weight = dx_as_double(n);
            continue;
        case 'v':
            DX_PUSH(arena, machine.feature_names, (int32_t)*take(&machine, 1, NULL));
            DX_PUSH(arena, machine.feature_values, dx_as_double(n));
            continue;
        default:
            add_fact(&machine, (int32_t)n);
            continue;
        }
        DX_PUSH(arena, machine.stack, result);
    }
    take(&machine, machine.stack.count, NULL);
    return machine.words;
}

static void append(DxWriter *writer, const void *data, size_t size) {
    DX_RESERVE(writer->terms->arena, writer->bytes, writer->bytes.count + size);
    if (size) memcpy(writer->bytes.at + writer->bytes.count, data, size);
    writer->bytes.count += size;
}

void dx_write(DxWriter *writer, char tag, DxWord operand) {
    char instruction[INSTRUCTION_SIZE] = {tag};
    memcpy(instruction + 1, &operand, 8);
    append(writer, instruction, sizeof instruction);
}

void dx_write_bytes(DxWriter *writer, char tag, DxBytes bytes) {
    dx_write(writer, tag, (DxWord)bytes.size);
    append(writer, bytes.data, bytes.size);
}

/* Terms may be very deep, so the steps still to take wait on a stack of their own. */
void dx_write_term(DxWriter *writer, DxWord id) {
    DxTerms *terms = writer->terms;
    DX_VECTOR(Operand) todo = {0};
    for (Operand step = {id, 't'};; step = DX_POP(todo)) {
        const DxTerm *term = step.type == 't' ? dx_term(terms, step.word) : NULL;
        if (!term) {
            dx_write(writer, step.type, step.word);
        } else if (term->kind == DX_SYMBOL) {
            dx_write_bytes(writer, 's', dx_text(term));
        } else if (term->kind != DX_COMPOUND) {
            dx_write(writer, term->kind == DX_INT ? 'i' : 'f', term->words[0]);
        } else if (step.word == DX_NIL) {
            dx_write_list(writer, 0);
        } else {
            size_t closer = todo.count;
            DX_PUSH(terms->arena, todo, (Operand){dx_arity(term), 'c'});
            if (dx_match(terms, step.word, DX_CONS_FUNCTOR, 2)) {
                DxWord rest = step.word;
                for (const DxWord *cell; (cell = dx_match(terms, rest, DX_CONS_FUNCTOR, 2));
                     rest = cell[1])
                    DX_PUSH(terms->arena, todo, (Operand){cell[0], 't'});
                todo.at[closer] = (Operand){(DxWord)(todo.count - closer - 1), 'l'};
                DX_PUSH(terms->arena, todo, (Operand){rest, 't'});
            } else {
                for (int i = 0; i <= dx_arity(term); i++)
                    DX_PUSH(terms->arena, todo, (Operand){term->words[i], 't'});
            }
            DX_REVERSE(todo.at + closer + 1, todo.count - closer - 1);
        }
        if (!todo.count) return;
    }
}

void dx_write_column(DxWriter *writer, DxWord column, char type) {
    if (type == 'i' || type == 'f')
        dx_write(writer, type, column);
    else
        dx_write_term(writer, dx_box(writer->terms, column, type));
}
