//! Which version of zod has which name. A call of one that is missing throws when the script loads.

use super::is_among;
use crate::infer::libraries::Call;
use crate::infer::libraries::imports::Library;

const FUNCTIONS_OF_ZOD_3: &str = "string number boolean null undefined void any unknown never literal enum \
    nativeEnum array tuple object strictObject record union discriminatedUnion intersection lazy optional nullable \
    preprocess pipeline coerce.string coerce.number coerce.boolean coerce.date";
const FUNCTIONS_ONLY_OF_MINI: &str =
    "extend safeExtend merge pick omit partial required catchall minimum maximum";
const FUNCTIONS_NOT_IN_ZOD_4: &str = "pipeline datetime time duration ip cidr";

const METHODS_OF_MINI: &str = "check with register brand apply";
const METHODS_ONLY_OF_ZOD_3: &str = "ip cidr augment deepPartial innerType";
const METHODS_ONLY_OF_ZOD_4: &str = "meta register check with overwrite prefault nonoptional exactOptional apply \
    toJSONSchema loose safeExtend exactPartial lowercase uppercase normalize slugify guid uuidv4 uuidv6 uuidv7 \
    ipv4 ipv6 cidrv4 cidrv6 e164 xid ksuid";
const FORMATS_WITHOUT_METHOD: &str =
    "hex hostname hash mac httpUrl stringFormat creditCard iban currencyCode";

/// `true` also for a name that no version has.
pub fn has_function(call: &Call<'_, '_>) -> bool {
    if call.library == Library::Zod3 {
        return is_among(call.name, FUNCTIONS_OF_ZOD_3);
    }
    if is_among(call.name, FUNCTIONS_ONLY_OF_MINI) {
        return call.is_mini;
    }
    !is_among(call.name, FUNCTIONS_NOT_IN_ZOD_4)
}

/// `true` also for a name that no version has.
pub fn has_method(call: &Call<'_, '_>) -> bool {
    if call.is_mini {
        return is_among(call.name, METHODS_OF_MINI);
    }

    let of_other_version = match call.library {
        Library::Zod3 => METHODS_ONLY_OF_ZOD_4,
        _ => METHODS_ONLY_OF_ZOD_3,
    };
    !is_among(call.name, of_other_version) && !is_among(call.name, FORMATS_WITHOUT_METHOD)
}
