-- The README links to notebooks from the repository's root; on the site, nbs/ is the root.
-- With no repository address, nbdev's links to the source lead nowhere.
function Link(link)
  if link.target:match("^/?blob/") then
    return {}
  end
  link.target = link.target:gsub("^nbs/", "")
  return link
end
