//! The reader: a slot for each field, filled by the library's loops.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::Ident;

use super::codec;
use crate::model::{Body, Container, Data, Field, Form, Preset};

pub fn path(variant: Option<&Ident>) -> TokenStream {
    variant.map_or(quote!(Self), |ident| quote!(Self::#ident))
}

pub fn methods(container: &Container, assertions: &TokenStream) -> TokenStream {
    let mut absent = None;
    let mut value = match &container.data {
        Data::Struct(own) | Data::Converted(own) if own.form == Form::Newtype => {
            let codec = codec::of(&own.fields[0]);
            let built = built(&path(None), own);
            let is_itself = matches!(container.data, Data::Converted(_));
            let built = if is_itself { quote!(__value0) } else { quote!(__llm::Some(#built)) };
            absent = Some(quote!({ let __value0 = __llm::Codec::absent(&#codec, __context); #built }));
            quote!({
                let __rules = __llm::merged(__rules, &<Self as __LlmSchema>::__SHAPE.fields(0)[0].rules);
                let __value0 = __llm::Codec::read(&#codec, __decoder, &__rules);
                #built
            })
        }
        Data::Struct(own) | Data::Converted(own) if own.form == Form::Unit => {
            let built = built(&path(None), own);
            quote!(__llm::read_null(__decoder).map(|()| #built))
        }
        Data::Struct(own) | Data::Converted(own) => body(&path(None), own, 0),
        Data::Enum { variants, .. } => {
            let arms = variants.iter().enumerate().map(|(index, variant)| {
                let read = body(&path(variant.ident.as_ref()), &variant.body, index);
                quote!(#index => #read,)
            });
            quote!(__llm::variant(
                __decoder,
                <Self as __LlmSchema>::__SHAPE.as_enum(),
                __llm::Identity::Type(__llm::TypeId::of::<Self>()),
                |__decoder, __index| match __index { #(#arms)* _ => __llm::None },
            ))
        }
    };
    if !container.checks.is_empty() {
        let verdicts = codec::verdicts(&container.checks);
        value = quote!({
            let (__start, __context) = (__decoder.offset(), __decoder.context());
            __llm::Option::filter(#value, |__value: &Self| __llm::passes(__decoder, __start, #verdicts))
        });
        absent = absent.map(|absent| quote!(__llm::Option::filter(#absent, |__value: &Self| #verdicts.iter().all(__llm::Option::is_none))));
    }
    let absent = absent.map(|absent| quote!(fn __absent(__context: __llm::Option<&__llm::Context>) -> __llm::Option<Self> { #absent }));
    quote! {
        fn __read(__decoder: &mut __llm::Decoder<'_>, __rules: &[__llm::Rule]) -> __llm::Option<Self> {
            #assertions
            #value
        }
        #absent
    }
}

/// The value, made of `__value0?`, `__value1?` and so on.
fn built(path: &TokenStream, body: &Body) -> TokenStream {
    let read = body.fields.iter().enumerate().map(|(index, field)| {
        let (member, value) = (&field.member, format_ident!("__value{index}"));
        quote!(#member: #value?)
    });
    let skipped = body.skipped.iter().map(|field| {
        let (member, value) = (&field.member, codec::value(&field.ty, &field.default));
        quote!(#member: #value)
    });
    quote!(#path { #(#read,)* #(#skipped,)* })
}

/// A closure for a default that is a Rust expression. The library reads a literal one itself.
fn default(field: &Field) -> TokenStream {
    match &field.default {
        None | Some(Preset::Literal(..)) => quote!(__llm::no_default),
        Some(preset) => {
            let value = codec::value(&field.ty, preset);
            quote!(|| __llm::Some(#value))
        }
    }
}

fn body(path: &TokenStream, body: &Body, index: usize) -> TokenStream {
    let built = built(path, body);
    let shape = quote!(<Self as __LlmSchema>::__SHAPE);
    let (mut slots, mut fills, mut takes, mut flattened) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for (place, field) in body.fields.iter().enumerate() {
        let (slot, value) = (format_ident!("__slot{place}"), format_ident!("__value{place}"));
        let (codec, default) = (codec::of(field), default(field));
        let which = quote!(__decoder, &__fields[#place], &#codec);
        match body.form {
            Form::Unit | Form::Newtype => {
                takes.push(quote!(let #value = __llm::Codec::read(&#codec, __decoder, &__fields[0].rules);))
            }
            Form::Tuple => takes.push(quote!(let #value = __items.next(#which, #default);)),
            Form::Object if field.flatten.is_some() => {
                flattened.push(quote!(let #value = __members.flattened(#which);))
            }
            Form::Object => {
                slots.push(quote!(let mut #slot = __llm::FieldState::Empty;));
                let name = field.names.wire.value();
                let is_plain = !name.contains(|c: char| matches!(c, '"' | '\\') || c.is_control());
                let name = if is_plain { quote!(__llm::Some(#name)) } else { quote!(__llm::None) };
                fills.push(quote!(if __members.is_at(__decoder, #place, #name) { __members.fill(#which, &mut #slot); __members.leave_value(__decoder); }));
                takes.push(quote!(let #value = __members.take(#which, #slot, #default);));
            }
        }
    }
    let fields = quote!(let __fields = #shape.fields(#index););
    match body.form {
        Form::Unit => quote!(__llm::Some(#built)),
        Form::Newtype => quote!({ #fields #(#takes)* __llm::Some(#built) }),
        Form::Tuple => quote!(__llm::tuple(__decoder, #shape.body(#index), |__decoder, __items| {
            #fields
            #(#takes)*
            __llm::Some(#built)
        })),
        Form::Object => quote!(__llm::object(__decoder, #shape.body(#index), |__decoder, __members| {
            #fields
            #(#slots)*
            __members.advance(__decoder);
            while __members.has_more(__decoder, __fields) { #(#fills)* }
            #(#takes)*
            #(#flattened)*
            __members.finish(__decoder, #shape.body(#index))?;
            __llm::Some(#built)
        })),
    }
}
