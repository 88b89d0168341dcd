//! The codec of a field that is handed to serde.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{ExprPath, Type};

use super::at;
use crate::model::Functions;

pub fn codec(ty: &TokenStream, wire: &Type, functions: &Functions) -> TokenStream {
    let (deserialize, serialize) = match functions {
        Functions::Own => (
            quote_spanned!(ty.span()=> <#ty as __llm::Deserialize>::deserialize),
            quote!({
                use __llm::{Serializable as _, Unserializable as _};
                (&__llm::MaybeSerialize(__value)).serialized()
            }),
        ),
        Functions::Module(module) => {
            (quote_spanned!(module.span()=> #module::deserialize), in_module(module))
        }
        Functions::Named { deserialize, serialize } => (
            quote!(#deserialize),
            serialize.as_ref().map_or(quote!(__llm::None), |path| call(&quote!(#path))),
        ),
    };
    quote!(__llm::via_serde::<#wire, #ty>(|__json| #deserialize(__json), |__value| #serialize))
}

fn call(serialize: &TokenStream) -> TokenStream {
    quote!(#serialize(__value, __llm::ValueSerializer).ok())
}

/// A module that is only read with may have no `serialize`. If it has one, that shadows the stand-in.
fn in_module(module: &ExprPath) -> TokenStream {
    let is_type = |segment: &syn::PathSegment| {
        segment.ident.to_string().starts_with(char::is_uppercase) || !segment.arguments.is_none()
    };
    if module.qself.is_some() || module.path.segments.iter().any(is_type) {
        return quote!(__llm::None);
    }
    // As generated code, the import is not linted where it finds nothing.
    let module = module.to_token_stream().into_iter().map(|mut token| {
        token.set_span(at(&token));
        token
    });
    let call = call(&quote!(serialize));
    quote!({
        use __llm::cannot_serialize as serialize;
        {
            use #(#module)*::*;
            #call
        }
    })
}
