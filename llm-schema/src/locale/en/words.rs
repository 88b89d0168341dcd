//! The English words that are read.

use crate::locale::words::{Sense, Words};

pub(in crate::locale) const WORDS: Words = Words {
    senses: &[
        (
            Sense::NoValue,
            "-, --, —, ——, n/a, na, null, none, nil, unknown, undefined, not mentioned, not provided, \
             not specified, not stated, not given, not available, not applicable",
        ),
        (Sense::Withheld, "negotiable, undisclosed, confidential, on request, not listed"),
        (Sense::Yes, "true, yes"),
        (Sense::No, "false, no"),
        (
            Sense::Container,
            "result, results, answer, answers, response, reply, output, outputs, input, data, json, value, \
             values, object, obj, item, items, list, array, record, entry, payload, body, content, contents, \
             properties, fields, attributes, info, information, details, arguments, args, parameters, params, \
             profile, solution, boxed, extraction, root, return, call, calls, invoke, function, functions, tool, \
             tools, action, metadata, entity, parsed, extracted",
        ),
        (
            Sense::Outcome,
            "result, results, answer, response, reply, output, json, data, respond, solution, arguments, payload",
        ),
        (
            Sense::Qualifier,
            "final, the, my, of, all, extracted, parsed, structured, formatted, generated, \
             query, search, use, follows, basic, personal, detailed, key",
        ),
        (
            Sense::Items,
            "records, entries, rows, elements, objects, entities, people, persons, users, names, keywords, tags, \
             labels, products, matches, companies, customers, orders, books, events, fruit, food, staff, inventory, \
             vocabulary, equipment, music, children, employees, patients, students, contacts, profiles, personnel, \
             team, recommendations, suggestions, findings, points, works, novels, titles, articles, tasks, steps, \
             questions, options, listings, places, transactions, animals, dogs, cats, birds, plants, cars, vehicles, \
             movies, films, songs, tracks, albums, games, recipes, dishes, meals, ingredients, hotels, restaurants, \
             stores, shops, towns, cities, countries, locations, destinations, attractions, flights, trips, jobs, \
             positions, roles, members, players, authors, speakers, attendees, guests, applicants, clients, vendors, \
             suppliers, organizations, accounts, payments, invoices, expenses, purchases, tickets, todos, meetings, \
             appointments, courses, lessons, papers, documents, files, posts, emails, \
             facts, skills, topics, features, medications, symptoms, measurements, metrics, hits, \
             filmography, bibliography, discography, catalog, catalogue, roster, playlist, itinerary, agenda, menu, \
             lineup, leaderboard, glossary, timeline, schedule, ranking",
        ),
        (
            Sense::Chosen,
            "recommended, suggested, selected, matching, matched, relevant, found, identified, detected, mentioned, \
             named, key, main, top, sorted, ranked, unique, reading, shopping, todo, programming, prime, action, \
             meeting, popular, famous, important, major, core, common, tourist, travel, grocery, \
             job, line, technical, upcoming, available, follow, up, next, test, side, bullet, best, largest, \
             biggest, highest, richest, latest, chinese, related, capital, even, odd, page, european, visited",
        ),
        (
            Sense::Aside,
            "error, errors, example, examples, counterexample, counterexamples, sample, samples, draft, drafts, \
             template, templates, schema, format, wrong, bad, invalid, mistakes, warnings, exclusions, guess, \
             guesses, attempts, hypothesis, hypotheses, distractors, decoys, dummies, placeholders, negatives, \
             duplicates, outliers, rejects, caveats, disclaimers, apologies, musings, refusals, failures, \
             clarifications, omissions, ambiguities",
        ),
        (
            Sense::Report,
            "analysis, assessment, evaluation, classification, report, decision, verdict, triage, diagnosis, summary, agreement, terms, overview",
        ),
        (Sense::Class, "class, classification, category, type, label, sentiment, intent, level, status"),
        (
            Sense::Reasoning,
            "think, thinks, thinking, thought, thoughts, reasoning, scratchpad, monologue, cot",
        ),
        (
            Sense::Source,
            "input, given, source, original, raw, from, before, request, query, context, observation, text, options",
        ),
        (Sense::Format, "format, template, schema"),
        (Sense::Final, "final"),
        (Sense::Conclusion, "so, therefore, thus, hence"),
        (Sense::Bound, "or more, or less, at least, at most, and up"),
        (
            Sense::Correction,
            "correction, corrected, correct, actually, should, instead, meant, revised, oops, sorry, wait",
        ),
        (
            Sense::SecondThought,
            "or, alternatively, another, otherwise, actually, wait, no, oops, hmm, sorry, correction, perhaps, maybe, \
             on second thought, then again",
        ),
        (Sense::Alternative, "option, candidate, alternative, variant, interpretation, reading, case"),
        (Sense::Retraction, "wait, oops, hmm"),
        (
            Sense::Withdrawal,
            "scratch that, strike that, disregard that, ignore the above, disregard the above",
        ),
        (Sense::Conversion, "converted"),
        (
            Sense::Plan,
            "i need to convert, we need to convert, i will convert, i'll convert, i must convert, let me convert, \
             let's convert",
        ),
        (Sense::Caveat, "not, n't, if, whether, later, you, below, ?"),
        (
            Sense::Offer,
            "let me know if you, if you want, if you need, if you prefer, would you like, i can also",
        ),
        (Sense::Negation, "not, no, never, be, unless, if"),
        (
            Sense::Denial,
            "not, never, cannot, can't, can’t, isn't, isn’t, won't, won’t, shouldn't, shouldn’t, rather than, instead of",
        ),
        (Sense::Stating, "be, return, output, say, give"),
        (Sense::Instance, "such as, e.g."),
        (Sense::Example, "for example, for instance, example, like, like this, this format"),
        (
            Sense::Request,
            "please send, please provide, please share, please paste, please give, could you, can you, once you, \
             if you send, if you provide, i need the, no text, no input",
        ),
        (Sense::Continuation, "additional, extra, other, further, continued, cont, rest"),
        (Sense::Fraction, "as a decimal, as decimal, in decimal, decimal form, per mille"),
        (Sense::Whole, "for the whole, for the entire, for all, in total, altogether"),
        (Sense::Each, "each, apiece, unit price, per unit, per item"),
        (Sense::Period, "period, per, frequency, basis, interval, billing, billed"),
        (Sense::Shortened, "truncated, is_truncated, abridged"),
        (
            Sense::Annotation,
            "note, comment, remark, reason, explanation, source, confidence, found, missing, known, provided, \
             mentioned, verified, valid, status, reasoning, evidence, rationale, quote, warning, error, message, hint, \
             type, format, label, why, desc, language, size, length",
        ),
        (Sense::Attribute, "id, name, title, description, summary, url, date, notes, tags"),
        (Sense::Standard, "same, metric, si, us, standard, whole, major, required, requested"),
        (Sense::OtherSystem, "imperial, customary, nautical, avoirdupois"),
        (Sense::Reply, "answer, response, reply"),
        (Sense::Solution, "result, solution, output"),
        (
            Sense::Action,
            "write, create, send, execute, run, http, fetch, save, post, append, insert, replace, \
             update, edit, delete, upload",
        ),
        (Sense::Parameter, "parameter, param, argument, arg"),
        (
            Sense::Formatting,
            "a, b, i, u, s, p, br, hr, em, strong, code, pre, div, span, ul, ol, li, h, sub, sup, img, html, \
             table, tr, td, th, note, warning, important, inst, im, eot, eom, eos, bos, pad, endoftext, text, \
             sentence, turn, header, id, token, section, message, sep, constrain, assistant, model, chatbot, \
             user, system, box, python, tag, success, ok, center, font",
        ),
        (Sense::Begin, "begin, begins, start, starts, open, prefix"),
        (Sense::End, "end, ends, stop, close, suffix, done, eot, eom, complete, finished"),
        (
            Sense::More,
            "etc, omit, so on, more, others, rest of, remaining, truncated, for brevity, and so forth, snip, the like, \
             et cetera, et al., repeat for, go here, goes here",
        ),
        (
            Sense::Link,
            "is, are, was, be, equals, i, we, he, she, it, its, this, the, a, an, my, s, d, would, give, gave, gets, \
             has, rate, rated, takes, costs, classify, as, of, at, here",
        ),
        (
            Sense::Unit,
            "unit, units, uom, currency, currencies, ccy, denomination, scale, magnitude, multiplier, exponent, measure",
        ),
        (
            Sense::UnitQualifier,
            "code, name, type, of, measure, measurement, amount, money, price, factor, symbol, sign, order",
        ),
        (Sense::Currency, "currency, currencies, ccy, iso4217, iso_4217"),
        (Sense::Factor, "factor, coefficient, divisor, multiply, multiplied, divide, divided, scaled"),
        (Sense::Overall, "overall, total, his, her, their, current, currently, address, number"),
        (Sense::FactorQualifier, "value, by"),
        (Sense::Scaling, "conversion, scaling, multiplication, division"),
        (Sense::Multiple, "times, mult, mul, multiple, x, k, per, fold, ratio, div"),
        (Sense::Exponent, "e, exp, exponent, pow, power, log, shift, zeros, zeroes"),
        (Sense::DecimalPlaces, "decimals, decimal_places, implied_decimals, minor_unit, minor_units"),
        (
            Sense::Failure,
            "error, error_message, error_msg, error_code, errormessage, errmsg, exception, refusal",
        ),
        (Sense::Division, "divisor, divide, divided"),
        (
            Sense::Applied,
            "already, has been, have been, was multiplied, were multiplied, i multiplied, we multiplied, i divided, \
             we divided",
        ),
        (Sense::Needless, "no need, no factor, do not, don't"),
        (
            Sense::Amount,
            "amount, total, subtotal, sum, count, number, num, quantity, qty, stock, inventory, volume, capacity, \
             size, length, width, height, depth, weight, area, distance, duration, population, altitude, \
             elevation, mileage, price, cost, fee, charge, fare, rent, deposit, salary, wage, pay, payment, paid, \
             bonus, income, revenue, profit, loss, tax, discount, refund, budget, balance, debt, loan, credit, \
             capital, fund, premium, penalty, fine, allowance, commission, shipping, freight, insurance, \
             principal, interest, value, estimate, gross, net, limit, max, maximum, min, minimum, cap, ceiling, \
             floor, threshold, quota, target, goal, average, avg, mean, median, above, below, plus, minus, less, \
             including, excluding, id, code, sku, zip, zipcode, postcode, port, phone, serial, index, rank, \
             score, page, p, line, row, room, timeout, offset, version, year, nearest, range, from, to, low, \
             high, raise, increase, step, model, lower, upper, old, new, original, previous, before, after",
        ),
        (Sense::Figure, "figure, figures, number, numbers, amount, amounts, value, values"),
        (Sense::Zeros, "zeros, zeroes"),
        (
            Sense::Circumstance,
            "stock, total, store, stores, cash, advance, full, person, range, general, arrears",
        ),
        (
            Sense::Remark,
            "approx, about, ca, circa, est, rough, exact, sure, ok, okay, fine, good, great, poor, fair, cheap, free, \
             flat, full, half, mid, peak, top, base, last, now, usual, each, incl, excl, with, without, sale, deal, \
             offer, bid, ask, seed, cash, due, lump, adult, child, plan, sold, spent, left, see, check, fixme, raw, \
             short, long, small, large, big, light, heavy, quick, fast, slow, dry, wet, empty, hot, cold, wiki, web, \
             latest, current, recent, up, down, well, nice, best, worst, once, twice, dose, round, idle, wifi, promo, \
             varies, typ, live, pro, basic, plus, lite, fiber, fibre, cable, cpu, gpu, uk, po, iv",
        ),
        (
            Sense::Measuring,
            "quoted, priced, paid, charged, billed, measured, expressed, denominated, counted, given",
        ),
        (Sense::Negative, "negative, minus, below zero"),
        (Sense::Doubt, "may, might, could, maybe, perhaps, suppose, try"),
        (Sense::Placeholder, "placeholder, dummy, dummy value, example value, made up, made-up, fabricated"),
        (Sense::Supposition, "suppose, supposing, had it, had there, had the, if it were, if there were"),
        (Sense::Condition, "if, unless, suppose, supposing, assuming"),
        (
            Sense::Answering,
            "had, have, must, were, read, understand, understood, recall, remember, mistaken, honest, wrong, right, \
             correctly",
        ),
        (
            Sense::Preposition,
            "for, with, without, before, during, until, under, outside, last, next, previously, \
             formerly, originally, yesterday, tomorrow",
        ),
        (Sense::Discourse, "text, document, summary, conclusion, reference, me, this, these, that, your"),
        (Sense::BackReference, "that was, which was, this was, but that, but it has, but now"),
        (Sense::Settled, "included, inclusive, confirmed, stated, my, final, what"),
        (Sense::UnitCue, "in, per"),
        (
            Sense::TypeName,
            "string, str, text, number, integer, int, float, double, decimal, boolean, bool, array, list, object, \
             value, xxx, xx, todo, tbd",
        ),
    ],
    scales: &[
        ("trillions", 12),
        ("trillion", 12),
        ("billions", 9),
        ("billion", 9),
        ("millions", 6),
        ("million", 6),
        ("thousands", 3),
        ("thousand", 3),
        ("hundreds", 2),
        ("hundred", 2),
        ("crores", 7),
        ("crore", 7),
        ("lakhs", 5),
        ("lakh", 5),
        ("wan", 4),
        ("mio", 6),
        ("bn", 9),
        ("mn", 6),
    ],
};
