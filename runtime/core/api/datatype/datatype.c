/* Committing, freeing and naming datatypes, and asking about their sizes. */
#include "api/environment/checks.h"
#include "base/speed.h"

/* A type is ready for use as soon as it is made, so this only records the user's promise. */
FAST_PATH int MPI_Type_commit(MPI_Datatype *datatype)
{
    BEGIN_CALL();
    struct datatype *type = check_handle_at("datatype", datatype, KIND_DATATYPE);
    if (type)
        type->committed = true;
    return end_call();
}

FAST_PATH int MPI_Type_free(MPI_Datatype *datatype)
{
    BEGIN_CALL();
    struct datatype *type = check_handle_at("datatype", datatype, KIND_DATATYPE);
    if (!type)
        return end_call();
    if (datatype_is_predefined(type))
        error_set(MPI_ERR_TYPE, "%s is predefined, and cannot be freed", type->standard_name);
    else if (type->object.exports == 1)
        attributes_clear(&type->attributes, *datatype);
    if (call_ok()) {
        object_unexport(type);
        *datatype = MPI_DATATYPE_NULL;
    }
    return end_call();
}

int MPI_Type_set_name(MPI_Datatype datatype, const char *type_name)
{
    BEGIN_CALL();
    import_name(check_datatype("datatype", datatype)->name, "type_name", type_name);
    return end_call();
}

int MPI_Type_get_name(MPI_Datatype datatype, char *type_name, int *resultlen)
{
    BEGIN_CALL();
    const char *name = datatype == MPI_DATATYPE_NULL ? "MPI_DATATYPE_NULL"
                                                     : check_datatype("datatype", datatype)->name;
    export_string(name, "type_name", type_name, MPI_MAX_OBJECT_NAME, resultlen);
    return end_call();
}

FAST_PATH int MPI_Type_size(MPI_Datatype datatype, int *size)
{
    BEGIN_CALL();
    export_count(check_datatype("datatype", datatype)->size, "size", size, sizeof *size);
    return end_call();
}

int MPI_Type_size_x(MPI_Datatype datatype, MPI_Count *size)
{
    BEGIN_CALL();
    export_count(check_datatype("datatype", datatype)->size, "size", size, sizeof *size);
    return end_call();
}

static void get_extent(MPI_Datatype datatype, bool of_data, int64_t *lb, int64_t *extent)
{
    const struct datatype *type = check_datatype("datatype", datatype);

    check_pointer(of_data ? "true_lb" : "lb", lb);
    check_pointer(of_data ? "true_extent" : "extent", extent);
    if (call_ok()) {
        *lb = of_data ? type->true_lb : type->lb;
        *extent = of_data ? type->true_extent : type->extent;
    }
}

FAST_PATH int MPI_Type_get_extent(MPI_Datatype datatype, MPI_Aint *lb, MPI_Aint *extent)
{
    BEGIN_CALL();
    get_extent(datatype, false, lb, extent);
    return end_call();
}

int MPI_Type_get_extent_x(MPI_Datatype datatype, MPI_Count *lb, MPI_Count *extent)
{
    BEGIN_CALL();
    get_extent(datatype, false, lb, extent);
    return end_call();
}

int MPI_Type_get_true_extent(MPI_Datatype datatype, MPI_Aint *true_lb, MPI_Aint *true_extent)
{
    BEGIN_CALL();
    get_extent(datatype, true, true_lb, true_extent);
    return end_call();
}

int MPI_Type_get_true_extent_x(MPI_Datatype datatype, MPI_Count *true_lb, MPI_Count *true_extent)
{
    BEGIN_CALL();
    get_extent(datatype, true, true_lb, true_extent);
    return end_call();
}

static MPI_Datatype match_size(int typeclass, int size)
{
    static const struct {
        int typeclass;
        MPI_Datatype types[6]; /* ends with NULL */
    } classes[] = {
        {MPI_TYPECLASS_INTEGER,
         {MPI_INTEGER1, MPI_INTEGER2, MPI_INTEGER4, MPI_INTEGER8, MPI_INTEGER16}},
        {MPI_TYPECLASS_REAL, {MPI_REAL2, MPI_REAL4, MPI_REAL8, MPI_REAL16}},
        {MPI_TYPECLASS_COMPLEX, {MPI_COMPLEX4, MPI_COMPLEX8, MPI_COMPLEX16, MPI_COMPLEX32}},
        {MPIX_TYPECLASS_LOGICAL,
         {MPI_LOGICAL1, MPI_LOGICAL2, MPI_LOGICAL4, MPI_LOGICAL8, MPI_LOGICAL16}},
    };

    for (size_t i = 0; i < sizeof classes / sizeof *classes; i++)
        for (const MPI_Datatype *type = classes[i].types; *type; type++)
            if (classes[i].typeclass == typeclass && datatype_predefined(*type)->size == size)
                return *type;
    error_set(MPI_ERR_ARG, "there is no predefined type of class %d and %d bytes", typeclass, size);
    return MPI_DATATYPE_NULL;
}

int MPI_Type_match_size(int typeclass, int size, MPI_Datatype *datatype)
{
    BEGIN_CALL();
    if (check_pointer("datatype", datatype))
        *datatype = match_size(typeclass, size);
    return end_call();
}

int MPI_Get_address(const void *location, MPI_Aint *address)
{
    BEGIN_CALL();
    if (check_pointer("address", address))
        *address = (MPI_Aint)location; /* MPI_BOTTOM is address 0 */
    return end_call();
}

MPI_Aint MPI_Aint_add(MPI_Aint base, MPI_Aint disp)
{
    return (MPI_Aint)((uintptr_t)base + disp);
}

MPI_Aint MPI_Aint_diff(MPI_Aint addr1, MPI_Aint addr2)
{
    return (MPI_Aint)((uintptr_t)addr1 - addr2);
}
