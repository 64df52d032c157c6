-- The README links to notebooks from the repository's root; on the site, nbs/ is the root.
function Link(link)
  link.target = link.target:gsub("^nbs/", "")
  return link
end
