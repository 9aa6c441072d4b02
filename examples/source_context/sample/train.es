el siervo abrió el foso .
la mujer tocó el rey .
el pez estaba junto al río , y el rey vió la boca de aquello .
el horno estaba cerca de la ciudad , y el siervo abrió la puerta de aquello .
el pastor cubrió el buey .
el rey vió el buey .
la mujer vió el foso .
la mujer cubrió la caverna .
el león estaba junto al río , y el pastor cubrió la boca de aquello .
el león estaba en el valle , y el pastor cubrió el lado de aquello .
la cueva estaba en el valle , y el siervo abrió el lado de aquello .
el buey estaba en el valle , y el pastor tocó la boca de aquello .
el buey estaba junto al río , y el siervo abrió la boca de aquello .
la mujer abrió el siervo .
la caverna estaba en el campo , y la mujer tocó el lado de aquello .
la cueva estaba cerca de la ciudad , y el siervo cubrió la entrada de aquello .
el pez estaba en el valle , y el siervo vió el lado de aquello .
la caverna estaba en el valle , y su hermano tocó la entrada de aquello .
el horno estaba en el valle , y el pastor abrió la puerta de aquello .
el foso estaba en el valle , y su hermano vió la puerta de aquello .
la caverna estaba cerca de la ciudad , y la mujer tocó la entrada de aquello .
el león estaba junto al río , y la mujer tocó la sombra de aquello .
la cueva estaba en el valle , y el rey abrió la entrada de aquello .
el foso estaba cerca de la ciudad , y el rey cubrió el lado de aquello .
la mujer vió la caverna .
el horno estaba en el campo , y la mujer abrió la puerta de aquello .
la cueva estaba en el campo , y el rey vió la sombra de aquello .
el pastor vió el horno .
la mujer cubrió el horno .
el caballo estaba en el valle , y el pastor vió la boca de aquello .
la caverna estaba cerca de la ciudad , y el pastor tocó la sombra de aquello .
el pastor abrió la mujer .
el buey estaba en el valle , y el siervo vió la boca de aquello .
la mujer cubrió el rey .
el pastor cubrió el pez .
su hermano tocó el pastor .
su hermano cubrió el foso .
el león estaba junto al río , y su hermano cubrió la boca de aquello .
la caverna estaba junto al río , y el siervo vió el lado de aquello .
el foso estaba cerca de la ciudad , y el siervo vió el lado de aquello .
el buey estaba en el campo , y la mujer abrió la sombra de aquello .
el pastor vió el pez .
el buey estaba en el valle , y su hermano abrió el lado de aquello .
el pez estaba en el valle , y el siervo cubrió la sombra de aquello .
la cueva estaba en el valle , y el pastor vió la sombra de aquello .
el pez estaba junto al río , y el rey cubrió la boca de aquello .
el pastor abrió el horno .
el siervo abrió el pez .
el siervo abrió su hermano .
su hermano tocó el caballo .
su hermano tocó el pez .
el buey estaba cerca de la ciudad , y la mujer tocó la boca de aquello .
la caverna estaba en el valle , y su hermano abrió la entrada de aquello .
la cueva estaba en el campo , y la mujer abrió la entrada de aquello .
su hermano vió el horno .
su hermano tocó la mujer .
el horno estaba junto al río , y el pastor abrió la puerta de aquello .
la cueva estaba en el campo , y el rey tocó la entrada de aquello .
el horno estaba en el valle , y el pastor vió la puerta de aquello .
el foso estaba cerca de la ciudad , y el siervo cubrió el lado de aquello .
el horno estaba cerca de la ciudad , y el rey tocó el lado de aquello .
el foso estaba en el valle , y la mujer tocó la puerta de aquello .
el león estaba cerca de la ciudad , y el pastor tocó la boca de aquello .
el pez estaba junto al río , y la mujer vió la boca de aquello .
la caverna estaba junto al río , y el pastor tocó la entrada de aquello .
su hermano abrió el caballo .
el león estaba cerca de la ciudad , y el siervo cubrió el lado de aquello .
el león estaba junto al río , y el siervo cubrió la boca de aquello .
el horno estaba junto al río , y el rey vió el lado de aquello .
el horno estaba en el valle , y la mujer cubrió la puerta de aquello .
el buey estaba cerca de la ciudad , y su hermano tocó la sombra de aquello .
su hermano abrió el pez .
la caverna estaba en el valle , y la mujer abrió la entrada de aquello .
la mujer tocó el horno .
el pastor vió el león .
el horno estaba en el campo , y la mujer cubrió el lado de aquello .
la cueva estaba cerca de la ciudad , y el siervo tocó la entrada de aquello .
su hermano vió la caverna .
el pez estaba en el campo , y la mujer cubrió la boca de aquello .
el león estaba junto al río , y el rey tocó el lado de aquello .
el foso estaba en el campo , y el rey tocó la puerta de aquello .
el rey tocó el foso .
el pez estaba junto al río , y el rey abrió la boca de aquello .
el buey estaba en el valle , y la mujer vió la sombra de aquello .
la cueva estaba cerca de la ciudad , y su hermano vió la entrada de aquello .
el buey estaba junto al río , y el siervo cubrió la boca de aquello .
la caverna estaba junto al río , y el rey cubrió la entrada de aquello .
el rey tocó el león .
el león estaba en el campo , y el pastor tocó el lado de aquello .
el horno estaba junto al río , y el rey cubrió la puerta de aquello .
el caballo estaba en el campo , y la mujer tocó la sombra de aquello .
el horno estaba junto al río , y el pastor tocó el lado de aquello .
el foso estaba en el campo , y la mujer cubrió la puerta de aquello .
el buey estaba en el valle , y su hermano cubrió el lado de aquello .
su hermano tocó el foso .
la caverna estaba en el campo , y el siervo abrió el lado de aquello .
el pastor abrió el pez .
la cueva estaba cerca de la ciudad , y el rey cubrió el lado de aquello .
el siervo tocó el buey .
la mujer abrió el buey .
el pez estaba cerca de la ciudad , y el rey vió la boca de aquello .
el pez estaba en el campo , y su hermano abrió la boca de aquello .
la caverna estaba junto al río , y la mujer cubrió la sombra de aquello .
el horno estaba junto al río , y la mujer cubrió la puerta de aquello .
el horno estaba cerca de la ciudad , y el rey cubrió el lado de aquello .
la caverna estaba cerca de la ciudad , y su hermano cubrió la entrada de aquello .
el caballo estaba en el valle , y el siervo tocó la boca de aquello .
la mujer abrió la cueva .
el buey estaba en el campo , y el rey abrió el lado de aquello .
el rey tocó el pez .
su hermano abrió el horno .
su hermano cubrió el siervo .
el pez estaba cerca de la ciudad , y el pastor abrió la boca de aquello .
el león estaba junto al río , y su hermano abrió la boca de aquello .
su hermano cubrió la caverna .
el horno estaba en el valle , y el rey tocó la puerta de aquello .
la caverna estaba en el campo , y el siervo cubrió la entrada de aquello .
la cueva estaba en el valle , y su hermano tocó la entrada de aquello .
el pastor vió el pastor .
la mujer cubrió el pastor .
la cueva estaba en el valle , y el rey cubrió la entrada de aquello .
el buey estaba junto al río , y la mujer vió la boca de aquello .
la caverna estaba en el campo , y la mujer cubrió la entrada de aquello .
la cueva estaba junto al río , y la mujer cubrió la entrada de aquello .
el pastor abrió el león .
el rey tocó el buey .
la cueva estaba en el campo , y el pastor abrió la entrada de aquello .
el foso estaba cerca de la ciudad , y el siervo abrió la puerta de aquello .
el león estaba junto al río , y el rey tocó la boca de aquello .
la mujer cubrió el caballo .
el siervo abrió el horno .
la caverna estaba en el campo , y el pastor tocó la entrada de aquello .
la cueva estaba en el campo , y la mujer vió la sombra de aquello .
el pastor cubrió la cueva .
el pez estaba en el campo , y el pastor tocó la boca de aquello .
el buey estaba junto al río , y la mujer cubrió la sombra de aquello .
el siervo cubrió el león .
el siervo tocó la cueva .
el león estaba cerca de la ciudad , y su hermano tocó la boca de aquello .
el rey tocó el rey .
el león estaba cerca de la ciudad , y su hermano abrió la boca de aquello .
su hermano vió el caballo .
la caverna estaba junto al río , y la mujer vió la sombra de aquello .
el caballo estaba en el campo , y el siervo tocó la boca de aquello .
el foso estaba junto al río , y el pastor tocó la puerta de aquello .
el rey tocó la mujer .
el pez estaba cerca de la ciudad , y su hermano cubrió la boca de aquello .
la cueva estaba junto al río , y su hermano cubrió la entrada de aquello .
su hermano vió el león .
el horno estaba en el campo , y el rey abrió la puerta de aquello .
el caballo estaba junto al río , y su hermano cubrió la boca de aquello .
el horno estaba junto al río , y el siervo cubrió la puerta de aquello .
el pastor cubrió el caballo .
el foso estaba en el campo , y el pastor vió la puerta de aquello .
su hermano cubrió el pastor .
el pez estaba en el campo , y el pastor cubrió el lado de aquello .
el horno estaba en el valle , y su hermano vió el lado de aquello .
la caverna estaba en el campo , y el rey abrió la entrada de aquello .
el buey estaba cerca de la ciudad , y el pastor cubrió la boca de aquello .
el caballo estaba cerca de la ciudad , y el pastor vió la boca de aquello .
la cueva estaba en el campo , y la mujer tocó la entrada de aquello .
el pastor vió su hermano .
el caballo estaba cerca de la ciudad , y su hermano vió la boca de aquello .
la cueva estaba en el valle , y el siervo vió la entrada de aquello .
el rey abrió el pastor .
el siervo cubrió la mujer .
el horno estaba junto al río , y el pastor vió la puerta de aquello .
el horno estaba en el campo , y el siervo vió la puerta de aquello .
el horno estaba en el campo , y el rey tocó la puerta de aquello .
el horno estaba junto al río , y su hermano abrió la puerta de aquello .
el foso estaba cerca de la ciudad , y el rey abrió la puerta de aquello .
la mujer vió el siervo .
el horno estaba cerca de la ciudad , y el rey cubrió la puerta de aquello .
la caverna estaba junto al río , y el siervo vió la entrada de aquello .
el pez estaba cerca de la ciudad , y el pastor cubrió la boca de aquello .
el león estaba en el campo , y el siervo abrió la boca de aquello .
la caverna estaba en el valle , y el rey cubrió la entrada de aquello .
su hermano tocó su hermano .
el león estaba en el campo , y su hermano abrió la boca de aquello .
el siervo vió el león .
