// Puts one section of a file that has been checked into its column. Nothing here runs hooks.
#pragma once

#include <tarn/state/component_column.hpp>
#include <tarn/state/relation_column.hpp>

#include "incoming.hpp"

namespace tarn::detail::io {

/// For a file that pools what the column does not: each row gets a copy of its pool's value.
void unpool(IncomingSection& section, Reading& reading);

/// For a load the column must be as new, and gets the file's pool ids. For a merge the section must
/// name entities that are not in the column.
void install(const EntityTable& entities, ComponentColumn& column, IncomingSection& section,
             Arrival arrival);
void add_hidden(HiddenRows& rows, const Section& section);
void install(RelationColumn& column, IncomingSection& section);

}  // namespace tarn::detail::io
